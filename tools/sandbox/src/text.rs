//! Decoding of text files, and parsing of numbers.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and normalises line endings. Other encodings only garble names and
/// comments.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Parses a number in `range`. The error says whether the text is not a number or is out of range.
pub fn number<T: FromStr + PartialOrd + Display>(text: &str, range: RangeInclusive<T>) -> Result<T, String> {
    let (text, least, most) = (text.trim(), range.start(), range.end());
    match (text.parse(), text.parse::<f64>()) {
        (Ok(number), _) if range.contains(&number) => Ok(number),
        (Err(_), Ok(real)) if real.is_finite() && text.contains(['.', 'e', 'E']) => {
            Err(format!("expected a whole number from {least} to {most}, in digits"))
        }
        (_, Ok(real)) if !real.is_nan() => Err(format!("{text} is out of range: it must be from {least} to {most}")),
        _ => Err(format!("'{text}' is not a number")),
    }
}
