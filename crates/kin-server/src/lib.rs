//! kin's page, HTTP API and MCP server.
//!
//! All three put the same `questions` to a [`Backend`]. The rules are in `kin-core`: this crate only decides who is
//! asking, and carries the answer.

mod auth;
mod backend;
mod fault;
mod http;
mod mcp;
mod questions;
#[cfg(test)]
mod tests;

pub use auth::Auth;
pub use backend::Backend;
pub use http::{Config, ServeError, Server, TlsFiles};
pub use mcp::{McpError, serve_mcp};
