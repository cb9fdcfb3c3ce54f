//! From a method's name and its parameters in JSON to the function that serves it.

use crate::documents::Documents;
use crate::requests::Answers;
use lsp_server::{ErrorCode, ResponseError};
use lsp_types::notification::*;
use lsp_types::request::*;
use lsp_types::{DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams};
use serde_json::{Value, from_value, json};

pub type Reply = Result<Value, ResponseError>;

pub fn failure(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

fn params_of<R: Request>(params: Value) -> Result<R::Params, ResponseError> {
    from_value(params).map_err(|error| failure(ErrorCode::InvalidParams, error))
}

/// The reply to a request about a document.
pub fn answer(answers: &Answers<'_>, method: &str, params: Value) -> Reply {
    Ok(match method {
        HoverRequest::METHOD => json!(answers.hover(params_of::<HoverRequest>(params)?)),
        Completion::METHOD => json!(answers.completion(params_of::<Completion>(params)?)),
        GotoDefinition::METHOD => json!(answers.definition(params_of::<GotoDefinition>(params)?)),
        References::METHOD => json!(answers.references(params_of::<References>(params)?)),
        PrepareRenameRequest::METHOD => json!(answers.prepare_rename(params_of::<PrepareRenameRequest>(params)?)),
        DocumentSymbolRequest::METHOD => json!(answers.symbols(params_of::<DocumentSymbolRequest>(params)?)),
        CodeActionRequest::METHOD => json!(answers.code_actions(params_of::<CodeActionRequest>(params)?)),
        SemanticTokensFullRequest::METHOD => {
            json!(answers.semantic_tokens(params_of::<SemanticTokensFullRequest>(params)?))
        }
        Rename::METHOD => {
            let edit = answers.rename(params_of::<Rename>(params)?);
            json!(edit.map_err(|error| failure(ErrorCode::RequestFailed, error))?)
        }
        _ => return Err(failure(ErrorCode::MethodNotFound, format!("vcsnd does not serve `{method}`"))),
    })
}

/// Applies a notification, and says whether it was about the documents.
pub fn apply(documents: &mut Documents, method: &str, params: Value) -> serde_json::Result<bool> {
    match method {
        DidOpenTextDocument::METHOD => {
            let DidOpenTextDocumentParams { text_document: document } = from_value(params)?;
            documents.open(document.uri, document.version, document.text);
        }
        DidChangeTextDocument::METHOD => {
            let DidChangeTextDocumentParams { text_document: document, content_changes } = from_value(params)?;
            documents.change(&document.uri, document.version, content_changes);
        }
        DidCloseTextDocument::METHOD => {
            let DidCloseTextDocumentParams { text_document: document } = from_value(params)?;
            documents.close(&document.uri);
        }
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => documents.read_disk(),
        _ => return Ok(false),
    }
    Ok(true)
}
