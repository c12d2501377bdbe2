//! Names from users' files stay text in every format. `TURNWRIGHT_CHROMIUM` names the browser that tests the page.

use std::fs;
use std::process::Command;

use crate::project::{B, Project, assert_mentions, unit};

const HOSTILE: &str = "=1+1;@x</script><img src=x onerror=document.title='run'><b>%{y}|\u{1b}[2J\u{202b}";
const SWEEP: &str = "sweep fight.ron --vary units.B.hp=10..40:10 --vary units.B.atk=8,12 --mod lucky --trials 200";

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
    for line in [
        SWEEP,
        "odds fight.ron",
        "units fight.ron",
        "matchups fight.ron --trials 9",
        "weights fight.ron --trials 9",
        "builds fight.ron --stats hp,atk --trials 9",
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
fn chromium_draws_the_page_in_light_and_dark_and_shows_values_on_hover() {
    let Ok(chromium) = std::env::var("TURNWRIGHT_CHROMIUM") else {
        return println!("skipped: TURNWRIGHT_CHROMIUM is not set");
    };
    let project = project();
    project.stdout(&format!("{SWEEP} --report page.html"));
    let page = project.root().join("page.html");
    let probe = "<script>setTimeout(() => {
        const figure = document.querySelector('.figure');
        Plotly.Fx.hover(figure, {xval: 10});
        const all = (selector) => [...document.querySelectorAll(selector)];
        document.body.textContent = JSON.stringify({
            title: document.title, figures: all('.figure').length, drawn: all('.figure:has(.main-svg)').length,
            paper: getComputedStyle(document.body).backgroundColor, hover: figure.querySelector('.hoverlayer').textContent,
            ticks: all('.ytick').map((tick) => tick.textContent).join(' '), tags: all('img, main b').length,
        });
    }, 500)</script>";
    project.stdout("matchups fight.ron --trials 9 --report names.html");
    let look = |page: &std::path::Path, scheme: u8| -> serde_json::Value {
        let probed = page.with_extension("probe.html");
        fs::write(&probed, fs::read_to_string(page).unwrap().replace("</body>\n</html>", probe)).unwrap();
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
    for (scheme, paper) in [(0, "rgb(18, 22, 28)"), (1, "rgb(255, 255, 255)")] {
        let seen = look(&page, scheme);
        assert_eq!(
            (&seen["figures"], &seen["drawn"], &seen["tags"], &seen["paper"]),
            (&6.into(), &6.into(), &0.into(), &paper.into())
        );
        assert_mentions(seen["title"].as_str().unwrap(), &["</script><img"]);
        assert_mentions(seen["hover"].as_str().unwrap(), &["B.atk 8", "100.0% (98.1% to 100.0%)"]);
    }
    assert_mentions(look(&project.root().join("names.html"), 1)["ticks"].as_str().unwrap(), &["<b>%{y}|"]);

    let project = Project::new().units(&["constructor", "__proto__", "C"].map(|name| unit(name, 9.0, 1.0, 1, "")));
    project.stdout("matchups fight.ron --trials 9 --report names.html");
    let ticks = look(&project.root().join("names.html"), 1)["ticks"].as_str().unwrap().replace('\u{200b}', "");
    assert_eq!(["constructor", "__proto__"].map(|name| ticks.matches(name).count()), [2, 2], "{ticks}");
}
