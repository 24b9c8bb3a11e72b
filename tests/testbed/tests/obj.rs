//! OBJ files as exporters write them, and broken ones.

use testbed::obj::parse;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n";

fn corners(bytes: &[u8]) -> Vec<[[f32; 3]; 3]> {
    parse(bytes).unwrap().corners().map(|corners| corners.map(Into::into)).collect()
}

#[test]
fn every_spelling_of_a_square_gives_the_same_fan() {
    let fan =
        [[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]], [[0.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]]];
    let spellings = [
        SQUARE.to_string(),
        SQUARE.replace('\n', "\r\n"),
        SQUARE.replace('\n', "\r"),
        SQUARE.replace(' ', " \t").replace('\n', " # note\n\n"),
        format!("\u{feff}{SQUARE}"),
        format!("mtllib absent.mtl\nusemtl\no first\n{SQUARE}l 1 2\np 1"),
        SQUARE.replace("f 1 2 3 4", "f -4 -3 \\\n -2 -1"),
        SQUARE.replace("f 1 2 3 4", "f 1/9/9 2//9 3/9 4"),
        SQUARE.replace("f 1 2 3 4", "o a\nf 1 2 3\ng b\nf 1 3 4"),
        SQUARE.replace("v 1 0 1", "v 1e0 +0.0 1. 0.5 0.5 0.5 1"),
    ];
    for text in spellings {
        assert_eq!(corners(text.as_bytes()), fan, "{text:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(corners(&utf16), fan);
    assert_eq!(corners(&[b"# caf\xe9\n", SQUARE.as_bytes()].concat()), fan);
    assert_eq!(corners(SQUARE.replace("f 1 2 3 4", "v -1 0 0.5\nf 1 2 3 4 5").as_bytes()).len(), 3);
}

#[test]
fn a_broken_file_gets_one_line_that_names_the_cause() {
    let broken = [
        (" \n".to_string(), "empty"),
        ("solid stl\n".to_string(), "no faces"),
        (SQUARE.replace("v 1 0 1", "v 1,0 0,0 1,0"), "line 3"),
        (SQUARE.replace("v 1 0 1", "v 1 0"), "line 3"),
        (SQUARE.replace("v 1 0 1", "v 1 nan 1"), "finite"),
        (SQUARE.replace("3 4", "3 5"), "line 5"),
        (SQUARE.replace("3 4", "3 -9"), "line 5"),
        (SQUARE.replace("f 1", "f 0"), "line 5"),
    ];
    for (text, cause) in broken {
        let message = parse(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains('\n'), "{text:?} gave {message}");
    }
}
