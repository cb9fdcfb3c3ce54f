//! A client that talks to a server in a thread, through pipes. The benchmark uses it too.

use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use vcsnd_lsp::Exit;

/// Only so that a server that never answers fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    input: PipeWriter,
    messages: Receiver<Value>,
    /// Messages that came while another was waited for.
    passed: Vec<Value>,
    last_id: u32,
    server: JoinHandle<Exit>,
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let header: Vec<String> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = header.first()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    Some(serde_json::from_reader(output.take(length)).unwrap())
}

impl Client {
    pub fn connect() -> Client {
        let ((server_input, input), (output, server_output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        let server = thread::spawn(|| vcsnd_lsp::serve(server_input, server_output).unwrap());
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(output);
        thread::spawn(move || std::iter::from_fn(|| read(&mut output)).try_for_each(|message| sender.send(message)));
        Client { input, messages, passed: Vec::new(), last_id: 0, server }
    }

    pub fn initialized(params: Value) -> Client {
        let mut client = Client::connect();
        assert!(client.request("initialize", params)["result"]["capabilities"].is_object());
        client.notify("initialized", json!({}));
        client
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &[u8]) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes());
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string().as_bytes());
        self.wait_for(|message| message["id"] == id)
    }

    /// The first message not yet taken that is `wanted`.
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(position) = self.passed.iter().position(&wanted) {
                return self.passed.remove(position);
            }
            let next = self.messages.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("only {:#?} came", self.passed));
            self.passed.push(next);
        }
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "vcsnd", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, uri: &str, version: u32, change: Value) {
        let document = json!({ "uri": uri, "version": version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// The next diagnostics for `uri` that have this many errors. Earlier ones are passed over.
    pub fn errors(&mut self, uri: &str, count: usize) -> Vec<Value> {
        loop {
            let message = self.wait_for(|message| message["params"]["uri"] == uri);
            let diagnostics = message["params"]["diagnostics"].as_array().unwrap();
            let errors: Vec<Value> = diagnostics.iter().filter(|it| it["severity"] == 1).cloned().collect();
            if errors.len() == count {
                return errors;
            }
        }
    }

    pub fn exit(mut self) -> Exit {
        self.notify("exit", Value::Null);
        self.server.join().unwrap()
    }
}
