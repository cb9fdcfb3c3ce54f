//! Messages as bytes.
//!
//! `lsp_server` has a reader too, but that one cannot find the next message after a damaged header, and allocates
//! whatever length it is told. Nor can its responses have the null id that answers an unreadable message.

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};
use vcsnd_editor::Sources;

/// Room for the largest source file, with escapes.
const MAX_MESSAGE_BYTES: u64 = 4 * Sources::MAX_FILE_BYTES as u64;

/// A message that could not be understood.
#[derive(Debug)]
pub struct Malformed {
    /// Null unless it had one.
    id: Value,
    code: ErrorCode,
    cause: String,
}

impl Malformed {
    fn unreadable(cause: impl ToString) -> Malformed {
        Malformed { id: Value::Null, code: ErrorCode::ParseError, cause: cause.to_string() }
    }

    /// Writes the error that answers it.
    pub fn reply(&self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.cause });
        let text = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        output.flush()
    }
}

/// The next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let Some(length) = header(input)? else {
        return Some(Err(Malformed::unreadable("the header has no valid Content-Length")));
    };
    let mut body = input.take(length);
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut body, &mut io::sink()).ok()?;
        return Some(Err(Malformed::unreadable(format!("a message has at most {MAX_MESSAGE_BYTES} bytes"))));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).ok()?;
    Some(serde_json::from_slice(&bytes).map_err(Malformed::unreadable).and_then(message))
}

/// Reads up to an empty line, and gives the length that was stated, if one was. `None` at the end of the input.
fn header(input: &mut impl BufRead) -> Option<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).ok().filter(|count| *count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if line.trim().is_empty() {
            return Some(length);
        }
        // After a message of unknown length, its body runs into this line.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        }
    }
}

fn message(value: Value) -> Result<Message, Malformed> {
    let id = value.get("id").cloned();
    match serde_json::from_value(value) {
        // With an id that is neither a number nor a string, a request would pass for a notification.
        Ok(message) if id.is_none() || !matches!(message, Message::Notification(_)) => Ok(message),
        _ => Err(Malformed {
            id: id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default(),
            code: ErrorCode::InvalidRequest,
            cause: "this is no request, response or notification of JSON-RPC".to_owned(),
        }),
    }
}
