//! Throwaway certificates and tokens.

use std::sync::Arc;

use rcgen::{
    BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose,
};
use rustls::crypto::CryptoProvider;

pub(crate) struct Authority(CertifiedIssuer<'static, KeyPair>);

pub(crate) struct Identity {
    pub(crate) certificate: Certificate,
    pub(crate) key: KeyPair,
}

impl Authority {
    pub(crate) fn new() -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, "kin-testbed authority");
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        Self(CertifiedIssuer::self_signed(params, new_key()).expect("the parameters are valid"))
    }

    pub(crate) fn certificate(&self) -> &Certificate {
        self.0.as_ref()
    }

    pub(crate) fn loopback_server(&self) -> Identity {
        let params = CertificateParams::new(["127.0.0.1".into(), "localhost".into()]).expect("the names are valid");
        self.issue(params, "kin-testbed", ExtendedKeyUsagePurpose::ServerAuth)
    }

    pub(crate) fn client(&self, user: &str, group: &str) -> Identity {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::OrganizationName, group);
        self.issue(params, user, ExtendedKeyUsagePurpose::ClientAuth)
    }

    fn issue(&self, mut params: CertificateParams, name: &str, purpose: ExtendedKeyUsagePurpose) -> Identity {
        params.distinguished_name.push(DnType::CommonName, name);
        params.extended_key_usages = vec![purpose];
        params.use_authority_key_identifier_extension = true;
        let key = new_key();
        Identity { certificate: params.signed_by(&key, &self.0).expect("the parameters are valid"), key }
    }
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, which loopback tests do not need")]
pub(crate) fn crypto() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub(crate) fn new_key() -> KeyPair {
    KeyPair::generate().expect("the system has a source of randomness")
}

pub(crate) fn new_token() -> String {
    let mut bytes = [0; 16];
    crypto().secure_random.fill(&mut bytes).expect("the system has a source of randomness");
    format!("{:032x}", u128::from_le_bytes(bytes))
}
