//! The smallest workbooks that can be read, for what no spreadsheet would save on request.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

pub fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each sheet has a name and the XML of its rows. `shared` are the texts that cells may refer to.
pub fn xlsx_of_xml(sheets: &[(&str, String)], shared: &str) -> Vec<u8> {
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{KIND}/{kind}" Target="{target}"/>"#)
    };
    let (mut parts, mut listed, mut links) =
        (Vec::new(), String::new(), link("s", "sharedStrings", "sharedStrings.xml"));
    for (place, (name, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" sheetId="{}" r:id="r{place}"/>"#, place + 1);
        links += &link(&format!("r{place}"), "worksheet", &format!("worksheets/{place}.xml"));
        parts.push((
            format!("xl/worksheets/{place}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let others = [
        ("_rels/.rels", format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{KIND}"><sheets>{listed}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/sharedStrings.xml", format!("<sst>{shared}</sst>")),
    ];
    parts.extend(others.map(|(name, text)| (name.to_owned(), text)));
    zipped(&parts)
}

/// The rows of a table with commas between its cells. One that starts with `=` is a formula that was never worked out.
pub fn xlsx_rows(table: &str) -> String {
    let cell = |text: &str| match text.strip_prefix('=') {
        Some(formula) => format!("<c><f>{formula}</f><v/></c>"),
        None if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        None => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    table.lines().map(|line| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>())).collect()
}

pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    xlsx_of_xml(&sheets.iter().map(|(name, table)| (*name, xlsx_rows(table))).collect::<Vec<_>>(), "")
}

/// Of one sheet, `Data`: a table as for [`xlsx_rows`], and then the XML of more rows.
pub fn ods(table: &str, more: &str) -> Vec<u8> {
    let cell = |text: &str| match text {
        _ if text.starts_with('=') => format!(r#"<table:table-cell table:formula="of:{text}"/>"#),
        _ if text.parse::<f64>().is_ok() => {
            format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#)
        }
        _ => format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#),
    };
    let row =
        |line: &str| format!("<table:table-row>{}</table:table-row>", line.split(',').map(cell).collect::<String>());
    let rows: String = table.lines().map(row).collect();
    zipped(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        ("content.xml".into(), format!(r#"<table:table table:name="Data">{rows}{more}</table:table>"#)),
    ])
}
