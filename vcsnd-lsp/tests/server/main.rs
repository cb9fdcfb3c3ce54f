//! What the protocol adds to the features: positions, files, stages and malformed messages.

mod client;

use client::Client;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;
use vcsnd_lsp::Exit;

const URI: &str = "untitled:beep";

fn started() -> Client {
    Client::initialized(json!({ "capabilities": {} }))
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn at(uri: &str, line: u32, character: u32) -> Value {
    let position = json!({ "line": line, "character": character });
    json!({ "textDocument": { "uri": uri }, "position": position, "newName": "SOFT", "context": { "includeDeclaration": true } })
}

/// A folder that holds `files`, and its URI.
fn folder(files: &[(&str, &str)]) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let path = folder.path().to_str().unwrap().replace('\\', "/").replace(':', "%3A");
    let uri = format!("file:///{}", path.trim_start_matches('/'));
    (folder, uri)
}

#[test]
fn positions_count_utf16_units_of_the_text_that_the_client_sent() {
    for (mark, line_break) in [("", "\n"), ("\u{FEFF}", "\r\n"), ("", "\r")] {
        let shift = mark.chars().count() as u32;
        let mut client = started();
        client.open(URI, &format!("{mark}/*🎵é*/ const A = 16{line_break}/*🎵🎵*/ MOVI AUDV, A{line_break}DONE"));
        assert_eq!(client.errors(URI, 1)[0]["range"], range(1, 20, 21));
        let definition = client.request("textDocument/definition", at(URI, 1, 20));
        assert_eq!(definition["result"]["range"], range(0, 14 + shift, 15 + shift));
        assert_eq!(client.request("textDocument/definition", at(URI, 1, 999))["result"], definition["result"]);
        assert_eq!(client.request("textDocument/definition", at(URI, 999, 0))["result"], Value::Null);

        let tokens = client.request("textDocument/semanticTokens/full", at(URI, 0, 0));
        let data: Vec<u32> = serde_json::from_value(tokens["result"]["data"].clone()).unwrap();
        let places: Vec<&[u32]> = data.chunks(5).map(|token| &token[..3]).take(6).collect();
        assert_eq!(places, [[0, shift, 7], [0, 8, 5], [0, 6, 1], [0, 4, 2], [1, 0, 8], [0, 9, 4]]);

        client.change(URI, 1, json!({ "range": range(0, 19 + shift, 20 + shift), "text": "5" }));
        client.errors(URI, 0);
    }
}

#[test]
fn the_checkers_errors_and_the_budgets_follow_those_of_the_source() {
    let mut client = started();
    client.open(URI, "MOVI AUDV, 8\nDOME");
    assert!(client.errors(URI, 1)[0]["message"].as_str().unwrap().contains("did you mean `DONE`"));
    for (version, text, topic) in [(1, "top: GO top", "frame"), (2, "budget 9 cycles  MOVI AUDV, 8  DONE", "budget")] {
        client.change(URI, version, json!({ "text": text }));
        assert!(client.errors(URI, 1)[0]["message"].as_str().unwrap().contains(topic));
    }
    client.notify("textDocument/didClose", at(URI, 0, 0));
    client.errors(URI, 0);
}

#[test]
fn a_fix_is_offered_on_the_line_of_its_error_and_on_the_line_that_it_changes() {
    let mut client = started();
    client.open(URI, "budget 9 cycles\n\nMOVI AUDV, 8  DONE");
    client.errors(URI, 1);
    let edits = [0, 1, 2].map(|line| {
        let params =
            json!({ "textDocument": { "uri": URI }, "range": range(line, 0, 0), "context": { "diagnostics": [] } });
        client.request("textDocument/codeAction", params)["result"][0]["edit"]["changes"][URI][0]["range"].clone()
    });
    assert_eq!(edits, [range(0, 7, 15), Value::Null, range(0, 7, 15)]);
}

#[test]
fn a_hover_on_a_sound_waits_for_its_costs_but_not_past_an_edit() {
    let mut client = started();
    client.open(URI, "script beep { MOVI AUDV, 8  DONE }");
    let hover = json!({ "jsonrpc": "2.0", "id": "early", "method": "textDocument/hover", "params": at(URI, 0, 8) });
    client.send(hover.to_string().as_bytes());
    client.change(URI, 1, json!({ "text": "script boop { budget 9 cycles  MOVI AUDV, 9  DONE }" }));
    assert!(client.wait_for(|message| message["id"] == "early").to_string().contains("script `beep`"));
    client.errors(URI, 1);
    assert!(client.request("textDocument/hover", at(URI, 0, 8)).to_string().contains("bytes of its own"));
}

#[test]
fn source_in_a_hover_cannot_close_its_fence() {
    let mut client = started();
    client.open(URI, "table t { 1, /*\n```\n*/ 2 }");
    let hover = client.request("textDocument/hover", at(URI, 0, 6));
    assert_eq!(hover["result"]["contents"]["value"], "````vcsnd\ntable t { 1, /*\n```\n*/ 2 }\n````\n\ntable `t`");
}

#[test]
fn files_on_disk_join_the_program_and_a_rename_reaches_each_of_their_users() {
    let game = "script beep { MOVI AUDV, LOUD  DONE }";
    let (folder, root) =
        folder(&[("my kit.vcsnd", "\u{FEFF}const LOUD = 9\r\n"), ("one.vcsnd", ""), ("two.vcsnd", game)]);
    let [kit, one, two] = ["my%20kit", "one", "two"].map(|name| format!("{root}/{name}.vcsnd"));
    let mut client = started();
    client.open(&one, game);
    let definition = client.request("textDocument/definition", at(&one, 0, 26));
    assert_eq!(definition["result"], json!({ "uri": kit, "range": range(0, 6, 10) }));

    let edits = |start, end| json!([{ "range": range(0, start, end), "newText": "SOFT" }]);
    let changes = json!({ &kit: edits(6, 10), &one: edits(25, 29), &two: edits(25, 29) });
    assert_eq!(client.request("textDocument/rename", at(&one, 0, 26))["result"]["changes"], changes);
    assert_eq!(client.request("textDocument/references", at(&one, 0, 26))["result"].as_array().unwrap().len(), 3);

    fs::write(folder.path().join("my kit.vcsnd"), "const LOUD = 99").unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": kit, "type": 2 }] }));
    client.errors(&one, 1);
    // What is typed and not yet saved wins over the disk, until its document is closed.
    client.open(&kit, "const LOUD = 9");
    client.errors(&one, 0);
    client.notify("textDocument/didClose", at(&kit, 0, 0));
    client.errors(&one, 1);
}

#[test]
fn listed_files_are_one_program_whatever_their_names() {
    let (_folder, root) = folder(&[("one.vcsnd", "script beep { DONE }"), ("two.txt", "script beep { DONE }")]);
    let options = json!({ "programs": [["one.vcsnd", "./sub/../two.txt", "gone.vcsnd"]] });
    let mut client = Client::initialized(json!({ "rootUri": root, "initializationOptions": options }));
    assert!(client.wait_for(|message| message["method"] == "window/showMessage").to_string().contains("gone.vcsnd"));
    client.open(&format!("{root}/one.vcsnd"), "script beep { DONE }");
    let error = client.errors(&format!("{root}/two.txt"), 1).remove(0);
    assert_eq!(error["relatedInformation"][0]["location"]["uri"], format!("{root}/one.vcsnd"));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let mut client = started();
    client.open(URI, "DONE");
    let cases: [(&[u8], Value, i32); 8] = [
        (b"{ not json", Value::Null, -32700),
        (b"\"\xFF\"", Value::Null, -32700),
        (b"", Value::Null, -32700),
        (b"[1, 2]", Value::Null, -32600),
        (br#"{"id": "x"}"#, json!("x"), -32600),
        (br#"{"id": {}, "method": "shutdown"}"#, Value::Null, -32600),
        (br#"{"id": "y", "method": "textDocument/hover", "params": 7}"#, json!("y"), -32602),
        (br#"{"id": "z", "method": "no/such"}"#, json!("z"), -32601),
    ];
    for (body, id, code) in cases {
        client.send(body);
        let reply = client.wait_for(|message| message["error"].is_object());
        assert_eq!((reply.get("id"), &reply["error"]["code"]), (Some(&id), &json!(code)), "{reply}");
    }
    for header in ["Content-Length: many\r\n\r\n{}", "Content-Length: -2\r\n\r\n{}", "Hello\r\n\r\n"] {
        client.write(header.as_bytes());
        assert_eq!(client.wait_for(|message| message["error"].is_object())["error"]["code"], -32700);
    }
    client.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    client.wait_for(|message| message["method"] == "window/showMessage");

    assert_eq!(client.request("textDocument/hover", at("untitled:other", 0, 0)).get("result"), Some(&Value::Null));
    assert!(client.request("textDocument/hover", at(URI, 0, 0)).to_string().contains("End this frame"));
}

#[test]
fn a_session_has_its_stages() {
    let mut client = Client::connect();
    assert_eq!(client.request("textDocument/hover", at(URI, 0, 0))["error"]["code"], -32002);
    assert_eq!(client.exit(), Exit::Abrupt);

    let mut client = started();
    assert_eq!(client.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(client.request("textDocument/hover", at(URI, 0, 0))["error"]["code"], -32600);
    assert_eq!(client.exit(), Exit::Orderly);
}
