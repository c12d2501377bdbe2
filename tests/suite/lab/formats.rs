//! Names from users' files stay text in every format. `TURNWRIGHT_CHROMIUM` names the browser that tests the page.

use std::fs;
use std::process::Command;

use crate::project::{B, Project, assert_mentions, unit};

const HOSTILE: &str = "=1+1;@x</script><img src=x onerror=document.title='run'><b>%{y}|\u{1b}[2J\u{202b}";
const SWEEP: &str = "sweep fight.ron --vary units.B.hp=10..40:10 --vary units.B.atk=8,12 --mod lucky --trials 200";
/// Uses the first figure as a reader would, and replaces the page with what it saw.
const PROBE: &str = "<script>addEventListener('load', () => {
    const all = (selector, within = document) => [...within.querySelectorAll(selector)];
    const texts = (selector, within) => all(selector, within).map((each) => each.textContent).join(' ');
    const figure = document.querySelector('.figure');
    const point = (type, share) => {
        const surface = figure.querySelector('.surface');
        const {left, top, width} = surface.getBoundingClientRect();
        surface.dispatchEvent(new PointerEvent(type, {clientX: left + width * share, clientY: top}));
    };
    point('pointermove', 0);
    const seen = {
        title: document.title, figures: all('.figure').length, hover: texts('.tip'), ticks: texts('.y.tick'),
        drawn: all('.figure:has(.chart :is(.line, .cells path, .bar, .bins))').length,
        paper: getComputedStyle(document.body).backgroundColor, tags: all('img, main b').length,
        stroke: all('.chart .line').map((line) => getComputedStyle(line).stroke)[0],
    };
    point('pointerdown', 0.3);
    point('pointerup', 0.7);
    seen.zoomed = texts('.x.tick', figure);
    point('dblclick', 0.5);
    seen.reset = texts('.x.tick', figure);
    seen.lines = [0, 1].map(() => {
        figure.querySelector('.legend button')?.click();
        return all('.chart .line', figure).length;
    });
    const element = document.body.appendChild(document.createElement('div'));
    const bars = (name) => ({kind: 'bars', scale: 'rate', bars: [[name, {value: 0.5, interval: [0.4, 0.6]}]]});
    seen.redrawn = [{kind: 'curves'}, bars('old'), bars('new')].map((data) => {
        drawFigure(element, data);
        return texts('.y.tick', element) || element.textContent.split(' (')[0];
    });
    document.body.textContent = JSON.stringify(seen);
})</script>";

fn project() -> Project {
    let units = format!("(name: {HOSTILE:?}, hp: 20, atk: 10, def: 5, spd: 10), {B}");
    Project::new().battle(&format!("units: [{units}]"))
}

#[test]
fn csv_has_an_interval_for_each_estimate_and_no_formula() {
    let text = project().stdout(&format!("{SWEEP} --csv"));
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    assert!(header[3].starts_with("'=1+1;'@x") && header[4].ends_with("win rate low") && !text.contains('\u{1b}'));
    let rows: Vec<csv::StringRecord> = reader.records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[7][0], &rows[7][1], &rows[7][2]), (8, "40", "12", "200"));
    let first = project().json(&format!("{SWEEP} --json"))["cells"][0]["teams"][0].clone();
    assert_eq!(rows[0][4].parse::<f64>().unwrap(), first["interval"][0]);
}

#[test]
fn no_format_lets_a_name_act() {
    let project = project();
    project.stdout("tune fight.ron --vary units.*.hp=19..21 --target rounds=0..99 --trials 9 --save tuned.ron");
    for line in [
        SWEEP,
        "odds fight.ron",
        "units fight.ron",
        "matchups fight.ron --trials 9",
        "weights fight.ron --trials 9",
        "builds fight.ron --stats hp,atk --trials 9",
        "builds fight.ron --pick 1 --from poison,venomous --trials 9",
        "study tuned.ron",
    ] {
        assert!(!project.stdout(&format!("{line} --report page.html")).contains('\u{1b}'), "{line}");
        let page = fs::read_to_string(project.root().join("page.html")).unwrap();
        assert!(
            !page.contains("<img src=x") && page.contains("&lt;img src=x") && page.contains("default-src 'none'"),
            "{line}"
        );
        assert!(
            !page.contains("<script src") && page.contains(&format!("<dd>turnwright {line} --report page.html</dd>"))
        );
    }
    let markdown = project.stdout("diff fight.ron --set units.B.hp=99 --trials 99 --markdown");
    assert!(markdown.contains("&lt;img") && markdown.contains("\\|") && !markdown.contains("<img"));
}

#[test]
fn every_figure_is_json_whatever_is_in_a_name() {
    let project = Project::new().units(&[unit("\u{2067}نار\u{2069}\u{7f}\u{85}", 9.0, 1.0, 2, ""), B.into()]);
    for line in ["matchups fight.ron --trials 9", "odds fight.ron", "diff fight.ron --set units.B.hp=1 --trials 9"] {
        project.stdout(&format!("{line} --report page.html"));
        let page = fs::read_to_string(project.root().join("page.html")).unwrap();
        let figures = page.split("data-figure=\"").skip(1).map(|rest| {
            let json = rest.split_once('"').unwrap().0.replace("&quot;", "\"");
            serde_json::from_str::<serde_json::Value>(&json).unwrap_or_else(|error| panic!("{error}: {json}"))
        });
        assert_mentions(&figures.map(|figure| figure.to_string()).collect::<String>(), &[r"\\u{2067}نار\\u{2069}"]);
    }
}

#[test]
#[ignore = "needs TURNWRIGHT_CHROMIUM, the browser to run"]
fn chromium_draws_the_page_in_light_and_dark_and_shows_values_on_hover() {
    let chromium = std::env::var("TURNWRIGHT_CHROMIUM").expect("TURNWRIGHT_CHROMIUM should name the browser");
    let project = project();
    project.stdout(&format!("{SWEEP} --report page.html"));
    let page = project.root().join("page.html");
    project.stdout("matchups fight.ron --trials 9 --report names.html");
    let look = |page: &std::path::Path, scheme: u8| -> serde_json::Value {
        let probed = page.with_extension("probe.html");
        fs::write(&probed, fs::read_to_string(page).unwrap().replace("</body>\n</html>", PROBE)).unwrap();
        let mut browser = Command::new(&chromium);
        browser.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
        ]);
        browser.args(["--disable-component-update", "--disable-sync", "--virtual-time-budget=5000", "--dump-dom"]);
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&fs::metadata(page).unwrap()) == 0 {
            browser.arg("--no-sandbox");
        }
        browser.arg("--window-size=1060,900");
        browser.arg(format!("--blink-settings=preferredColorScheme={scheme}"));
        let dom = browser
            .arg(format!("--user-data-dir={}", project.root().join("profile").display()))
            .arg(probed)
            .output()
            .unwrap()
            .stdout;
        let dom = String::from_utf8(dom).unwrap();
        let body = dom.rsplit_once("<body>").unwrap().1.split_once("</body>").unwrap().0;
        serde_json::from_str(&body.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).unwrap()
    };
    for (scheme, paper, stroke) in
        [(0, "rgb(18, 22, 28)", "rgb(86, 180, 233)"), (1, "rgb(255, 255, 255)", "rgb(0, 114, 178)")]
    {
        let seen = look(&page, scheme);
        assert_eq!(
            (&seen["figures"], &seen["drawn"], &seen["tags"], &seen["paper"]),
            (&6.into(), &6.into(), &0.into(), &paper.into())
        );
        assert_mentions(seen["title"].as_str().unwrap(), &["</script><img"]);
        assert_mentions(seen["hover"].as_str().unwrap(), &["B.atk 8", "100.0% (98.1% to 100.0%)"]);
        assert_eq!(seen["stroke"], stroke);
        assert_eq!(seen["zoomed"], "20 22 24 26 28 30");
        assert_eq!(seen["reset"], "10 15 20 25 30 35 40");
        assert_eq!(seen["lines"], serde_json::json!([1, 2]));
        assert_eq!(seen["redrawn"], serde_json::json!(["This chart could not be drawn", "old", "new"]));
    }
    assert_mentions(look(&project.root().join("names.html"), 1)["ticks"].as_str().unwrap(), &["<b>%{y}|"]);

    let project = Project::new().units(&["constructor", "__proto__", "C"].map(|name| unit(name, 9.0, 1.0, 1, "")));
    project.stdout("matchups fight.ron --trials 9 --report names.html");
    let ticks = look(&project.root().join("names.html"), 1)["ticks"].as_str().unwrap().to_owned();
    assert_eq!(["constructor", "__proto__"].map(|name| ticks.matches(name).count()), [3, 3], "{ticks}");
}
