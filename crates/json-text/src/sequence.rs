//! Several values in one text, as in JSON Lines.

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};
use skew_model::Span;

use crate::{Kind, Node, SyntaxError, parse};

/// Parses one or more values that follow each other, with comments. Commas between them are let pass.
pub fn parse_sequence(text: &str, file: u32) -> Result<Vec<Node<'_>>, SyntaxError> {
    let mut values = Vec::new();
    let mut take = |start: usize, end: usize| {
        let parsed = parse(&text[start..end], file);
        let mut root = parsed.map_err(|error| SyntaxError { span: moved(error.span, start), ..error })?.root;
        shift(&mut root, start);
        values.push(root);
        Ok(())
    };
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut start, mut depth, mut unfinished) = (0, 0, false);
    loop {
        match scanner.scan() {
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => continue,
            Ok(Some(Token::Comma)) if depth == 0 && start > 0 => start = scanner.token_end(),
            Ok(Some(Token::OpenBrace | Token::OpenBracket)) => depth += 1,
            Ok(Some(Token::CloseBrace | Token::CloseBracket)) if depth > 0 => depth -= 1,
            Ok(Some(_)) => {}
            Ok(None) => break,
            Err(_) => {
                unfinished = true;
                break;
            }
        }
        if depth == 0 && start < scanner.token_end() {
            take(start, scanner.token_end())?;
            start = scanner.token_end();
        }
    }
    // The parser knows best what is wrong with the rest.
    if unfinished || depth > 0 || start == 0 {
        take(start, text.len())?;
    }
    Ok(values)
}

fn moved(span: Span, by: usize) -> Span {
    Span { start: span.start + by as u32, end: span.end + by as u32, ..span }
}

fn shift(node: &mut Node, by: usize) {
    node.span = moved(node.span, by);
    match &mut node.kind {
        Kind::Array(items) => items.iter_mut().for_each(|item| shift(item, by)),
        Kind::Object(members) => members.iter_mut().for_each(|member| {
            member.span = moved(member.span, by);
            shift(&mut member.value, by);
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_and_errors_count_from_the_start_of_the_whole_text() {
        let text = "{\"a\": 1} // first\n[2],\n\"three\"\n";
        let spelled: Vec<_> = parse_sequence(text, 0).unwrap().iter().map(|it| &text[it.span.range()]).collect();
        assert_eq!(spelled, ["{\"a\": 1}", "[2]", "\"three\""]);
        assert!(parse_sequence("{}\n{\"a\": }", 0).unwrap_err().span.start > 3);
        assert!(parse_sequence("{}\n{\"a\": 1", 0).is_err() && parse_sequence(" ", 0).is_err());
    }
}
