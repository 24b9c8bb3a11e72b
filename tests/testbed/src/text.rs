//! Text files as people save them.

/// UTF-8, or UTF-16 with a byte-order mark, with any line ends. Other encodings differ only in names and comments.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
