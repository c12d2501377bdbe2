//! Word lists as people have them.

use turnwright::WordList;

use super::Played;
use crate::project::{Project, assert_mentions};

fn load(bytes: impl AsRef<[u8]>) -> Result<WordList, turnwright::Error> {
    WordList::load(Project::empty().file("list.txt", bytes).root().join("list.txt"))
}

fn words(list: &WordList, length: usize) -> String {
    list.dictionary(length).unwrap().words().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_encoding_and_line_end_gives_the_same_words() {
    let text = "Éclat\r\n\r\n  zebra\t\r\nZEBRA\r\ne\u{301}clat\r\nСлово";
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let utf8 = [text.to_owned(), format!("\u{FEFF}{text}"), text.replace("\r\n", "\n"), text.replace("\r\n", "\r")];
    for bytes in utf8.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        let list = load(bytes).unwrap();
        assert_eq!((words(&list, 5).as_str(), list.skipped(), list.lengths().count()), ("zebra éclat слово", 0, 1));
    }
}

#[test]
fn a_crlf_list_matches_its_words() {
    let project = Project::word_game(r#"dictionary: "w.txt", secret: "cot", guesses: ["t", "o"], until: Determined"#);
    let played = Played::new(&project.file("w.txt", "cat\r\ncot\r\ndog\r\n").word_scenario(), 1);
    assert_eq!(played.answers.iter().map(|answer| answer.words_left).collect::<Vec<_>>(), [Some(2), Some(1)]);
}

#[test]
fn other_entries_are_skipped_and_counted_and_the_first_is_shown() {
    let list = format!("cat\ncat's\nice cream\nx-ray\nb52\n{}\n\u{1b}[2J\ndog", "a".repeat(65));
    assert_eq!(load(&list).map(|list| (list.skipped(), words(&list, 3))).unwrap(), (6, "cat dog".into()));
    let scenario = Project::word_game(r#"dictionary: "w.txt""#).file("w.txt", list).word_scenario();
    assert_mentions(&scenario.warnings()[0].to_string(), &["skipped 6 entries", "`'` is not a letter", "w.txt:2"]);
}

#[test]
fn a_length_with_no_words_says_which_there_are() {
    let error = WordList::new(["a", "cat", "horse"]).dictionary(4).unwrap_err().to_string();
    assert_mentions(&error, &["no word of 4 letters", "1, 3, 5"]);
    let error = load("cat,pet\ndog,pet").unwrap().dictionary(3).unwrap_err().to_string();
    assert_mentions(&error, &["list.txt:1", "`,` is not a letter", "one word a line"]);
}

#[test]
fn a_list_in_an_unknown_encoding_is_refused_at_its_line() {
    assert_mentions(&load(b"cat\ncaf\xE9").unwrap_err().to_string(), &["list.txt:2", "save the file as UTF-8"]);
}

#[test]
fn the_starter_list_has_two_thousand_clean_words() {
    let list = WordList::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/hangman/words.txt")).unwrap();
    let words: usize = list.lengths().map(|length| list.dictionary(length).unwrap().words().len()).sum();
    assert!(words >= 2000 && list.skipped() == 0, "{words}");
}
