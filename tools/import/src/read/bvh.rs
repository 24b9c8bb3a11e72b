//! Biovision's hierarchy format. Position channels replace a joint's offset.

use crate::asset::{Asset, MAX_NODES, Node, SampledClip, Transform, check_size};
use crate::error::{ImportError, at_most, malformed};
use clamber::{Quat, Vec3};
use std::str::FromStr;

struct Channel {
    node: usize,
    axis: usize,
    is_rotation: bool,
}

/// The words of a text, each with its line's number.
struct Words<'a>(Box<dyn Iterator<Item = (usize, &'a str)> + 'a>);

impl<'a> Words<'a> {
    fn next(&mut self, expected: &str) -> Result<(usize, &'a str), ImportError> {
        self.0.next().ok_or_else(|| malformed(format_args!("it ends where {expected} should be")))
    }

    fn parse<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, ImportError> {
        let (line, word) = self.next(expected)?;
        parse(word).ok_or_else(|| unexpected(line, word, expected))
    }

    fn number<T: FromStr>(&mut self, expected: &str) -> Result<T, ImportError> {
        self.parse(expected, |word| word.parse().ok())
    }

    fn keyword(&mut self, keyword: &str) -> Result<(), ImportError> {
        self.parse(keyword, |word| word.eq_ignore_ascii_case(keyword).then_some(()))
    }
}

fn unexpected(line: usize, word: &str, expected: &str) -> ImportError {
    malformed(format_args!("line {line}: expected {expected}, but found `{:.40}`", word.escape_debug().to_string()))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Asset, ImportError> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let words = text.lines().zip(1..).flat_map(|(text, line)| text.split_whitespace().map(move |word| (line, word)));
    let words = &mut Words(Box::new(words));
    let (nodes, channels) = hierarchy(words)?;
    // Colons matter only in joint names. From here on they are separators, as exporters space them inconsistently.
    let rest = std::mem::replace(&mut words.0, Box::new(std::iter::empty()));
    words.0 = Box::new(
        rest.flat_map(|(line, word)| word.split(':').filter(|part| !part.is_empty()).map(move |part| (line, part))),
    );
    words.keyword("Frames")?;
    let count: usize = words.number("the count of frames")?;
    words.keyword("Frame").and_then(|()| words.keyword("Time"))?;
    let step: f32 = words.parse("a frame time above zero", |word| word.parse().ok().filter(|step| *step > 0.0))?;
    let duration = step * count.saturating_sub(1) as f32;
    check_size("the take", duration, count, nodes.len().max(1), &mut 0)?;

    let frames = (0..count).map(|_| frame(words, &nodes, &channels)).collect::<Result<Vec<_>, _>>()?;
    if let Some((line, word)) = words.0.next() {
        return Err(unexpected(line, word, &format!("the end, after {count} frames")));
    }
    let clip = (count > 0).then_some(SampledClip { name: String::new(), duration, frames });
    Ok(Asset { nodes, clips: clip.into_iter().collect(), ..Asset::default() })
}

fn hierarchy(words: &mut Words) -> Result<(Vec<Node>, Vec<Channel>), ImportError> {
    const EXPECTED: &str = "a joint, OFFSET, CHANNELS, } or MOTION";
    words.keyword("HIERARCHY")?;
    let (mut nodes, mut channels, mut open) = (Vec::<Node>::new(), Vec::new(), Vec::<usize>::new());
    loop {
        let (line, word) = words.next(EXPECTED)?;
        match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
            ("ROOT" | "JOINT" | "END", parent) => {
                let mut name = Vec::new();
                while let Some(part) = Some(words.next("{")?.1).filter(|part| *part != "{") {
                    name.push(part);
                }
                open.push(nodes.len());
                nodes.push(Node { name: name.join(" "), parent, rest: Transform::new(Vec3::ZERO, Quat::IDENTITY) });
                at_most("the count of nodes", nodes.len(), MAX_NODES)?;
            }
            ("OFFSET", Some(node)) => {
                for axis in 0..3 {
                    nodes[node].rest.translation[axis] = words.number("a number")?;
                }
            }
            ("CHANNELS", Some(node)) => {
                for _ in 0..words.number::<u8>("a count of channels")? {
                    channels.push(words.parse("a channel such as Xrotation", |word| channel(node, word))?);
                }
            }
            ("}", Some(_)) => drop(open.pop()),
            ("MOTION", None) => return Ok((nodes, channels)),
            _ => return Err(unexpected(line, word, EXPECTED)),
        }
    }
}

fn channel(node: usize, word: &str) -> Option<Channel> {
    let word = word.to_ascii_lowercase();
    let (axis, kind) = word.split_at_checked(1)?;
    ["rotation", "position"].contains(&kind).then_some(Channel {
        node,
        axis: "xyz".find(axis)?,
        is_rotation: kind == "rotation",
    })
}

fn frame(words: &mut Words, nodes: &[Node], channels: &[Channel]) -> Result<Vec<Transform>, ImportError> {
    let mut frame: Vec<Transform> = nodes.iter().map(|node| node.rest).collect();
    for &Channel { node, axis, is_rotation } in channels {
        let value: f32 = words.number("a frame's next number")?;
        match is_rotation {
            true => frame[node].rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
            false => frame[node].translation[axis] = value,
        }
    }
    Ok(frame)
}
