//! Text copied from a terminal: commands, HTTP headers and curl's own remarks around what a registry answered.

use serde::de::IgnoredAny;

use crate::scan::among;

const TOOLS: &str = "curl curl.exe wget http https aws rpk kcat kafka-console-consumer kafka-console-consumer.sh \
    pulsar-admin confluent cat jq";

/// What the commands printed, on the lines where it stood. `None` unless `text` opens with a command or headers.
pub fn output(text: &str) -> Option<String> {
    let first = text.trim_start().lines().next()?;
    (is_command(first) || is_status(first) || is_progress(first)).then(|| without_commands(text))
}

/// Blanks each command, and whatever stands between it and its output.
pub fn without_commands(text: &str) -> String {
    let (mut output, mut before_output, mut is_continued) = (String::new(), true, false);
    for line in text.lines() {
        if is_continued || is_command(line) || is_status(line) {
            (before_output, is_continued) = (true, line.trim_end().ends_with('\\'));
        } else if !(before_output && is_remark(line)) {
            let (printed, prompt) = split_prompt(line);
            output.push_str(printed);
            (before_output, is_continued) = (!prompt.is_empty(), prompt.ends_with('\\'));
        }
        output.push('\n');
    }
    output
}

fn is_command(line: &str) -> bool {
    let line = line.trim_start();
    let is_tool = |command: &str| {
        command.split_once(' ').is_some_and(|(path, _)| among(path.rsplit('/').next().unwrap_or_default(), TOOLS))
    };
    let after_prompt = ["$ ", "% ", "> ", "# ", "❯ "].iter().filter_map(|sign| line.split_once(sign));
    let mut commands =
        after_prompt.filter(|(prompt, _)| !prompt.contains(['"', '{', '*']) && !prompt.starts_with("//"));
    line.starts_with("$ ") || is_tool(line) || commands.any(|(_, command)| is_tool(command))
}

fn is_status(line: &str) -> bool {
    line.trim_start_matches("< ").starts_with("HTTP/")
}

fn is_progress(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("% Total") || line.starts_with("Dload") || !line.starts_with(['{', '[']) && line.contains("--:--")
}

/// A header, or a line of `curl -v` or of its progress meter.
fn is_remark(line: &str) -> bool {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    line.trim().is_empty()
        || line.starts_with(['*', '<', '>'])
        || line.ends_with(" bytes data]")
        || is_progress(line)
        || line.split_once(": ").is_some_and(|(name, _)| is_name(name) && (name.contains('-') || is_header(name)))
}

/// The headers with no hyphen in their names. Other such lines may be YAML.
fn is_header(name: &str) -> bool {
    among(&name.to_ascii_lowercase(), "date server vary connection etag expires pragma via age allow location")
}

/// An answer ends with no line break, so the next prompt follows it on the same line.
fn split_prompt(line: &str) -> (&str, &str) {
    let mut values = serde_json::Deserializer::from_str(line).into_iter::<IgnoredAny>();
    if !line.starts_with(['{', '[']) || !matches!(values.next(), Some(Ok(_))) {
        return (line, "");
    }
    let (answer, rest) = line.split_at(values.byte_offset());
    let rest = rest.trim();
    if rest.ends_with(['$', '%', '#', '>']) || rest.starts_with("* ") || is_command(rest) {
        (answer, rest)
    } else {
        (line, "")
    }
}
