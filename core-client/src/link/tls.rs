//! Whose certificate counts as the relay's.

use std::sync::{Arc, OnceLock};

use rustls::{
    DigitallySignedStruct, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use talk2copilot_protocol::KeyPin;
use tokio_rustls::TlsConnector;

use crate::model::RelayTrust;

/// Serves one handshake.
#[derive(Debug)]
pub(super) struct Verifier {
    trust: RelayTrust,
    extra_roots: Vec<CertificateDer<'static>>,
    provider: Arc<CryptoProvider>,
    /// What the certificate was accepted for, or None if it was refused.
    verdict: OnceLock<Option<RelayTrust>>,
}

impl Verifier {
    pub fn new(trust: RelayTrust, extra_roots: Vec<CertificateDer<'static>>) -> Arc<Self> {
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        Arc::new(Self { trust, extra_roots, provider, verdict: OnceLock::new() })
    }

    pub fn accepted_for(&self) -> Option<RelayTrust> {
        *self.verdict.get()?
    }

    pub fn has_refused(&self) -> bool {
        self.verdict.get() == Some(&None)
    }

    pub fn connector(self: &Arc<Self>) -> Result<TlsConnector, rustls::Error> {
        // "Dangerous" is rustls's word for any verifier but its own.
        let config = rustls::ClientConfig::builder_with_provider(self.provider.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(self.clone())
            .with_no_client_auth();
        Ok(Arc::new(config).into())
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        let its_key = RelayTrust::Pinned(KeyPin::of(&key));
        // Loading the system's authorities takes a while, and fails where there are none.
        let by_authority = || {
            let (roots, provider) = (self.extra_roots.clone(), self.provider.clone());
            rustls_platform_verifier::Verifier::new_with_extra_roots(roots, provider)?
                .verify_server_cert(certificate, intermediates, name, ocsp, now)
                .map(|_| RelayTrust::AuthoritiesOnly)
        };
        let verdict = match self.trust {
            pinned if pinned == its_key => Ok(its_key),
            RelayTrust::FirstSight => by_authority().or(Ok(its_key)),
            _ => by_authority(),
        };
        self.verdict.get_or_init(|| verdict.as_ref().ok().copied());
        verdict.map(|_| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        verify_tls12_signature(message, certificate, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
