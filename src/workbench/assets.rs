//! The page's files, which are in the binary.

use include_dir::{Dir, include_dir};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/workbench/page");

/// A report's own charts, which draw a saved study. The files share the scope of one module.
const REPORT_SCRIPT: &str = concat!(
    include_str!("../report/document/scales.js"),
    include_str!("../report/document/drawing.js"),
    include_str!("../report/document/curves.js"),
    include_str!("../report/document/bars.js"),
    include_str!("../report/document/heat.js"),
    include_str!("../report/document/controls.js"),
    include_str!("../report/document/figure.js"),
);
const REPORT_STYLE: &str = include_str!("../report/document/page.css");

const TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".svg", "image/svg+xml"),
];

/// The type and the contents of a file.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static [u8])> {
    let path = if path.is_empty() { "index.html" } else { path };
    let contents = match path {
        "report.js" => REPORT_SCRIPT.as_bytes(),
        "report.css" => REPORT_STYLE.as_bytes(),
        _ => PAGE.get_file(path)?.contents(),
    };
    TYPES.iter().find(|(ending, _)| path.ends_with(ending)).map(|&(_, kind)| (kind, contents))
}
