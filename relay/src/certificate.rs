//! The certificate that the relay serves: the operator's, or one that it makes once and keeps.

use std::{path::Path, sync::Arc};

use anyhow::{Context, bail, ensure};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::ParsedCertificate,
};
use talk2copilot_protocol::KeyPin;
use tokio_rustls::TlsAcceptor;

use crate::{
    settings::Settings,
    state::{CERTIFICATE, StateFolder},
};

#[derive(Clone)]
pub struct Certificate {
    pub acceptor: TlsAcceptor,
    pub pin: KeyPin,
    /// Beside the relay's own certificate, the port speaks plain HTTP too.
    pub is_generated: bool,
}

impl Certificate {
    pub fn of(settings: &Settings, folder: &StateFolder) -> anyhow::Result<Self> {
        match (&settings.tls_cert, &settings.tls_key) {
            (Some(chain), Some(key)) => Self::the_operators(chain, key),
            (None, None) => Self::generated(folder),
            _ => bail!("Set both TALK2COPILOT_TLS_CERT and TALK2COPILOT_TLS_KEY, or neither."),
        }
    }

    /// Clients go by its key, so its name and its end of validity mean nothing to them.
    fn generated(folder: &StateFolder) -> anyhow::Result<Self> {
        let path = folder.made_once(CERTIFICATE, || {
            let made = rcgen::generate_simple_self_signed(["talk2copilot-relay".to_owned()])?;
            Ok(made.cert.pem() + &made.signing_key.serialize_pem())
        })?;
        let load = || anyhow::Ok(Self::new(read_chain(&path)?, read_key(&path)?, true)?);
        load().with_context(|| {
            format!(
                "Cannot use {}. Run this as the relay's user, or restore that file from a backup. \
                 If you delete it a new one is made, and everyone needs a new invite",
                path.display()
            )
        })
    }

    fn the_operators(chain: &Path, key: &Path) -> anyhow::Result<Self> {
        let chain = read_chain(chain)
            .context("TALK2COPILOT_TLS_CERT must name a PEM file with the certificate chain")?;
        let key = read_key(key)
            .context("TALK2COPILOT_TLS_KEY must name a PEM file with an unencrypted private key")?;
        Self::new(chain, key, false).map_err(|cause| {
            let cure = match cause {
                rustls::Error::InvalidCertificate(_) => {
                    "TALK2COPILOT_TLS_CERT must start with an X.509 version 3 certificate. Make a \
                     new one, with a subjectAltName"
                }
                _ => "TALK2COPILOT_TLS_KEY must be the key of the first certificate in the chain",
            };
            anyhow::Error::new(cause).context(cure)
        })
    }

    fn new(
        chain: Vec<CertificateDer<'static>>,
        key: PrivateKeyDer<'static>,
        is_generated: bool,
    ) -> Result<Self, rustls::Error> {
        let first = chain.first().ok_or(rustls::Error::NoCertificatesPresented)?;
        let pin = KeyPin::of(&ParsedCertificate::try_from(first)?.subject_public_key_info());
        let provider = rustls::crypto::aws_lc_rs::default_provider();
        let config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)?;
        Ok(Self { acceptor: Arc::new(config).into(), pin, is_generated })
    }
}

fn read_chain(path: &Path) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    read_pem(path, |pem| {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>()?;
        ensure!(!chain.is_empty(), "it holds no certificate");
        Ok(chain)
    })
}

fn read_key(path: &Path) -> anyhow::Result<PrivateKeyDer<'static>> {
    read_pem(path, |pem| Ok(PrivateKeyDer::from_pem_slice(pem)?))
}

fn read_pem<T>(path: &Path, parse: impl Fn(&[u8]) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let read = || parse(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.as_bytes());
    read().with_context(|| path.display().to_string())
}
