//! The main loop: a session's stages, and when to analyse, publish and reply.

use crate::Exit;
use crate::background::{Job, Progress};
use crate::dispatch::{Reply, answer, apply, failure};
use crate::documents::{Documents, path_of};
use crate::programs::Programs;
use crate::requests::{self, Answers};
use crate::transport::Malformed;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{Diagnostic, MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri};
use serde_json::{Value, from_value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// Diagnostics wait this long for the checker's, which would otherwise blink at each keystroke.
const PROOF_PATIENCE: Duration = Duration::from_millis(40);
/// A hover on a sound waits this long for its costs. Other messages are served meanwhile.
const COSTS_PATIENCE: Duration = Duration::from_secs(5);

pub enum Event {
    Message(Result<Message, Malformed>),
    Progress(Progress),
    Closed,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

pub struct Server<W> {
    output: W,
    stage: Stage,
    documents: Documents,
    programs: Programs,
    /// Whether the documents have changed since `programs` was updated.
    is_stale: bool,
    /// Whether the client can tell of files that change on disk.
    can_watch: bool,
    /// When to publish diagnostics at the latest, if there may be new ones.
    publish_by: Option<Instant>,
    /// The last that were published for each path.
    published: BTreeMap<String, PublishDiagnosticsParams>,
    /// Hovers that wait for costs, oldest first, each with the time at which to answer it without them.
    hovers: Vec<(Instant, Request)>,
}

impl<W: Write> Server<W> {
    pub fn new(output: W, background: Sender<Job>) -> Server<W> {
        Server {
            output,
            stage: Stage::Starting,
            documents: Documents::default(),
            programs: Programs::new(background),
            is_stale: false,
            can_watch: false,
            publish_by: None,
            published: BTreeMap::new(),
            hovers: Vec::new(),
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> io::Result<Exit> {
        loop {
            // Keystrokes that have queued up are all applied before anything is analysed.
            let event = match events.try_recv() {
                Ok(event) => Some(event),
                Err(_) => match self.catch_up()? {
                    Some(deadline) => events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
                    None => Some(events.recv().unwrap_or(Event::Closed)),
                },
            };
            match event {
                Some(Event::Message(Ok(Message::Request(request)))) => self.request(request)?,
                Some(Event::Message(Ok(Message::Notification(message)))) if message.method == "exit" => break,
                Some(Event::Message(Ok(Message::Notification(message)))) => self.notification(message)?,
                Some(Event::Message(Err(malformed))) => malformed.reply(&mut self.output)?,
                Some(Event::Progress(progress)) => {
                    if self.programs.record(progress) && !self.is_stale {
                        self.publish_by.get_or_insert_with(Instant::now);
                    }
                }
                Some(Event::Closed) => break,
                Some(Event::Message(Ok(Message::Response(_)))) | None => {}
            }
        }
        Ok(if self.stage == Stage::ShutDown { Exit::Orderly } else { Exit::Abrupt })
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }

    fn update(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.publish_by.get_or_insert(Instant::now() + PROOF_PATIENCE);
            // A bug that half-typed text meets costs the features of that text, and not the session.
            drop(catch_unwind(AssertUnwindSafe(|| self.programs.update(&self.documents))));
        }
    }

    /// Does all that is due, and says when more will be.
    fn catch_up(&mut self) -> io::Result<Option<Instant>> {
        self.update();
        let now = Instant::now();
        if self.publish_by.take_if(|deadline| *deadline <= now || self.programs.are_proved()).is_some() {
            self.publish()?;
        }
        for (deadline, hover) in std::mem::take(&mut self.hovers) {
            if now < deadline && self.awaits_costs(&hover) {
                self.hovers.push((deadline, hover));
            } else {
                self.reply(hover)?;
            }
        }
        Ok(self.publish_by.into_iter().chain(self.hovers.first().map(|(deadline, _)| *deadline)).min())
    }

    fn publish(&mut self) -> io::Result<()> {
        let params = |(path, diagnostics): (String, Vec<Diagnostic>)| {
            let params =
                PublishDiagnosticsParams::new(self.documents.uri(&path), diagnostics, self.documents.version(&path));
            (path, params)
        };
        let current: BTreeMap<_, _> = self.programs.diagnostics(&self.documents).into_iter().map(params).collect();
        let earlier = std::mem::replace(&mut self.published, current.clone());
        let gone = earlier.iter().filter(|(path, _)| !current.contains_key(*path));
        let cleared = gone.map(|(_, params)| PublishDiagnosticsParams::new(params.uri.clone(), Vec::new(), None));
        let changed = current.iter().filter(|(path, params)| earlier.get(*path) != Some(params));
        for params in cleared.chain(changed.map(|(_, params)| params.clone())) {
            self.send(Notification::new(notification::PublishDiagnostics::METHOD.to_owned(), params))?;
        }
        Ok(())
    }

    fn answers(&self) -> Answers<'_> {
        Answers { documents: &self.documents, programs: &self.programs }
    }

    fn awaits_costs(&self, request: &Request) -> bool {
        request.method == request::HoverRequest::METHOD
            && from_value(request.params.clone()).is_ok_and(|params| self.answers().awaits_costs(&params))
    }

    fn request(&mut self, request: Request) -> io::Result<()> {
        self.update();
        if self.stage == Stage::Serving && self.awaits_costs(&request) {
            self.hovers.push((Instant::now() + COSTS_PATIENCE, request));
            return Ok(());
        }
        if request.method == request::Shutdown::METHOD {
            self.stop_waiting()?;
        }
        self.reply(request)
    }

    /// Answers the hovers that wait, while their positions still mean what they did.
    fn stop_waiting(&mut self) -> io::Result<()> {
        std::mem::take(&mut self.hovers).into_iter().try_for_each(|(_, hover)| self.reply(hover))
    }

    fn reply(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let response_result = match (self.stage, method.as_str()) {
            (Stage::Starting, request::Initialize::METHOD) => self.initialize(&params),
            (Stage::Starting, _) => Err(failure(ErrorCode::ServerNotInitialized, "`initialize` comes first")),
            (Stage::ShutDown, _) => Err(failure(ErrorCode::InvalidRequest, "the server has shut down")),
            (_, request::Initialize::METHOD) => Err(failure(ErrorCode::InvalidRequest, "`initialize` comes only once")),
            (_, request::Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            _ => catch_unwind(AssertUnwindSafe(|| answer(&self.answers(), &method, params)))
                .unwrap_or_else(|_| Err(failure(ErrorCode::InternalError, "this is a bug in vcsnd"))),
        };
        self.send(Response { id, response_result })
    }

    /// Only these few fields are read, so that a capability of a later protocol cannot fail the whole request.
    fn initialize(&mut self, params: &Value) -> Reply {
        let programs: Option<Vec<Vec<String>>> = from_value(params["initializationOptions"]["programs"].clone())
            .map_err(|_| failure(ErrorCode::InvalidParams, "`programs` is a list of lists of paths"))?;
        let roots = [&params["workspaceFolders"][0]["uri"], &params["rootUri"]];
        let root = roots.into_iter().find_map(|uri| from_value::<Uri>(uri.clone()).ok()).map(|uri| path_of(&uri));
        self.documents = Documents::new(root.as_deref().unwrap_or_default(), &programs.unwrap_or_default());
        self.can_watch = params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.stage = Stage::Serving;
        let about = json!({ "name": "vcsnd", "version": env!("CARGO_PKG_VERSION") });
        Ok(json!({ "capabilities": requests::capabilities(), "serverInfo": about }))
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        if self.stage != Stage::Serving {
            return Ok(());
        }
        if method == notification::Initialized::METHOD {
            return self.start();
        }
        if method.starts_with("textDocument/") {
            self.stop_waiting()?;
        }
        match catch_unwind(AssertUnwindSafe(|| apply(&mut self.documents, &method, params))) {
            Ok(Ok(has_changed)) => self.is_stale |= has_changed,
            // The protocol allows no reply to a notification.
            Ok(Err(error)) => self.warn(format!("a malformed `{method}` was ignored: {error}"))?,
            Err(_) => self.warn(format!("`{method}` met a bug in vcsnd"))?,
        }
        Ok(())
    }

    fn start(&mut self) -> io::Result<()> {
        self.documents.read_disk();
        let workspace = &self.documents.workspace;
        let missing: Vec<&str> = workspace.listed().filter(|path| workspace.text(path).is_none()).collect();
        if !missing.is_empty() {
            self.warn(format!("`programs` lists what cannot be read as source: {}", missing.join(", ")))?;
        }
        if self.can_watch {
            let (method, watchers) =
                (notification::DidChangeWatchedFiles::METHOD, [json!({ "globPattern": "**/*.vcsnd" })]);
            let registration =
                json!({ "id": "sources", "method": method, "registerOptions": { "watchers": watchers } });
            let params = json!({ "registrations": [registration] });
            self.send(Request::new(0.into(), request::RegisterCapability::METHOD.to_owned(), params))?;
        }
        Ok(())
    }

    fn warn(&mut self, message: String) -> io::Result<()> {
        let params = ShowMessageParams { typ: MessageType::WARNING, message: format!("vcsnd: {message}") };
        self.send(Notification::new(notification::ShowMessage::METHOD.to_owned(), params))
    }
}
