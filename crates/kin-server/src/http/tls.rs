//! The server's certificate, which is read again as it is renewed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::{Error as PemError, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::ServeError;

const REREAD_AFTER: Duration = Duration::from_secs(60);

/// PEM files.
#[derive(Clone, Debug)]
pub struct TlsFiles {
    certificate: PathBuf,
    key: PathBuf,
}

impl TlsFiles {
    /// `certificate` holds the chain, the server's own first.
    pub fn new(certificate: PathBuf, key: PathBuf) -> Self {
        Self { certificate, key }
    }

    fn read(&self) -> Result<TlsAcceptor, ServeError> {
        let chain = CertificateDer::pem_file_iter(&self.certificate).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let chain = chain.and_then(|chain| if chain.is_empty() { Err(PemError::NoItemsFound) } else { Ok(chain) });
        let chain = chain.map_err(|error| unreadable(&self.certificate, "certificate", error))?;
        let key =
            PrivateKeyDer::from_pem_file(&self.key).map_err(|error| unreadable(&self.key, "private key", error))?;
        let config = ServerConfig::builder_with_provider(crypto())
            .with_safe_default_protocol_versions()
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| ServeError::Tls { path: self.key.clone(), cause: error.to_string() })?;
        Ok(Arc::new(config).into())
    }
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but needs only a C compiler to build")]
fn crypto() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

/// The parser's own message can quote a line of the key.
fn unreadable(path: &Path, content: &str, error: PemError) -> ServeError {
    let cause = match error {
        PemError::Io(cause) => cause.to_string(),
        _ => format!("no {content} in PEM form"),
    };
    ServeError::Tls { path: path.into(), cause }
}

pub(super) struct Tls {
    files: TlsFiles,
    acceptor: TlsAcceptor,
    read_at: Instant,
}

impl Tls {
    pub(super) fn load(files: TlsFiles) -> Result<Self, ServeError> {
        Ok(Self { acceptor: files.read()?, files, read_at: Instant::now() })
    }

    pub(super) fn acceptor(&mut self) -> TlsAcceptor {
        if self.read_at.elapsed() >= REREAD_AFTER {
            self.read_at = Instant::now();
            match self.files.read() {
                Ok(renewed) => self.acceptor = renewed,
                Err(error) => eprintln!("warning: keeping the old certificate: {error}"),
            }
        }
        self.acceptor.clone()
    }
}
