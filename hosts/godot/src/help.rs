//! Tooltips and help for the settings, whose properties are not declared one by one.

use crate::settings::{DEFAULTS, property_of, variant_of};
use clamber::config::SettingValue;
use godot::prelude::*;

/// Reloads the help page of `ClamberSettings`, with the core's doc for each setting.
pub fn describe_settings() {
    let mut pages = godot::docs::__gather_xml_docs();
    let Some(page) = pages.find(|page| page.contains("<class name=\"ClamberSettings\"")) else { return };
    let members = DEFAULTS.iter().map(|setting| {
        let kind = match setting.value {
            SettingValue::Flag(_) => "bool",
            SettingValue::Choice(_) => "String",
            _ => "float",
        };
        let (name, default) = (property_of(setting.path), variant_of(setting.value).stringify().xml_escape());
        let doc = GString::from(&bbcode(setting.doc)).xml_escape();
        format!(r#"<member name="{name}" type="{kind}" default="{default}">{doc}</member>"#)
    });
    let page = page.replace("</members>", &(members.collect::<String>() + "</members>"));
    // SAFETY: Godot copies `len` bytes of UTF-8. This is the main thread, and the bindings are loaded.
    unsafe {
        godot::sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(
            page.as_ptr().cast(),
            page.len() as i64,
        );
    }
}

/// Markdown to Godot's BBCode: backticks become `[code]`, and a link becomes its text.
fn bbcode(markdown: &str) -> String {
    let mut parts = markdown.split("](");
    let first = parts.next().unwrap_or_default();
    let unlinked =
        parts.fold(first.to_owned(), |text, part| text + part.split_once(')').map_or(part, |(_, rest)| rest));
    let spans = unlinked.replace(['[', ']'], "");
    let spans = spans.split('`').enumerate();
    spans.map(|(at, span)| if at % 2 == 0 { span.to_owned() } else { format!("[code]{span}[/code]") }).collect()
}
