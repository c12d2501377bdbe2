//! Word lists that have something beside each word.

use turnwright::WordList;

use crate::project::Project;

/// Its words of four letters, and how many entries were skipped.
fn read(text: &str) -> (String, u64) {
    let list = WordList::load(Project::empty().file("list", text).root().join("list")).unwrap();
    (list.dictionary(4).unwrap().words().collect::<Vec<_>>().join(" "), list.skipped())
}

#[test]
fn flags_and_counts_are_left_out() {
    for text in [
        "3\nbear/SM\nlynx\nwolf/12,7 po:noun\n",
        "3\r\nbear\tpo:noun\r\nlynx st:lynx\r\nwolf\r\n",
        "bear/S\nlynx\nwolf/S",
        "bear 91200\nlynx 3\nwolf 870",
        "bear\t0.25\nlynx\t1e-5\nwolf",
        "\"bear\",\"1,200\"\nlynx,3\nwolf,12%",
        "  1. bear 912\n  2. wolf 87\n  3. lynx 3",
    ] {
        assert_eq!(read(text), ("bear lynx wolf".into(), 0), "{text}");
    }
    assert_eq!(read("word;count\nbear;9\nwolf;8\npolar bear;2"), ("bear wolf".into(), 2));
}

#[test]
fn an_odd_entry_in_a_plain_list_is_still_skipped() {
    assert_eq!(read("bear\neast/west\nlynx\narea 51\nwolf"), ("bear lynx wolf".into(), 2));
}
