//! A person's two keys: one signs, one seals. They live in an owner-only file and not in the
//! keyring, so that a locked keyring can never cause a new identity to be made.

use std::path::Path;

use age::secrecy::SecretString;
use aws_lc_rs::hmac;
use data_encoding::HEXLOWER;
use ed25519_dalek::SigningKey;
use hpke::{
    Deserializable, Kem as _, OpModeR, OpModeS, Serializable, aead::ChaCha20Poly1305,
    kdf::HkdfSha256, kem::X25519HkdfSha256 as Kem,
};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use talk2copilot_protocol::{MessageId, PersonKey, ProfileId, SealKey, Secret, fields};
use zeroize::Zeroizing;

use crate::{
    model::{Cause, Error, RelayChoice, Result},
    store::private_files,
};

pub(crate) const FILE: &str = "identity.key";
const FORMAT: u32 = 1;
const INFO: &[u8] = b"talk2copilot";
/// An encapsulated X25519 key leads every sealed payload, and a Poly1305 tag ends it.
const ENCAPSULATED_BYTES: usize = 32;
const TAG_BYTES: usize = 16;

type PrivateKey = <Kem as hpke::Kem>::PrivateKey;
type PublicKey = <Kem as hpke::Kem>::PublicKey;

pub(crate) struct Identity {
    pub signer: SigningKey,
    sealer: PrivateKey,
    sealer_public: PublicKey,
}

#[derive(Serialize, Deserialize)]
struct KeyFile {
    format: u32,
    signing: Secret,
    sealing: Secret,
    #[serde(flatten)]
    belongings: Belongings,
}

/// What travels with an exported key, so that another machine needs nothing else.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Belongings {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relay: Option<RelayChoice>,
}

impl Identity {
    /// None if there is no key file.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        let Some(json) = private_files::read_if_present(&path)?.map(Zeroizing::new) else {
            return Ok(None);
        };
        let damaged = || Error::Damaged { path: path.clone(), cause: Cause::NotAKey };
        let file: KeyFile = serde_json::from_slice(&json).map_err(|_| damaged())?;
        if file.format > FORMAT {
            return Err(Error::NewerFormat { path });
        }
        Self::from_file(&file).map(Some).ok_or_else(damaged)
    }

    pub fn create(folder: &Path) -> Result<Self> {
        let (sealer, sealer_public) = Kem::gen_keypair();
        let created =
            Self { signer: SigningKey::from_bytes(&rand::random()), sealer, sealer_public };
        private_files::write(&folder.join(FILE), &created.to_json(Belongings::default()))?;
        Ok(created)
    }

    /// Makes this the person's key. The one before it stays beside it, under its key code.
    pub fn replace(&self, previous: &Self, folder: &Path) -> Result<()> {
        let kept = folder.join(format!("identity-{}.key", previous.key().code()));
        private_files::write(&kept, &previous.to_json(Belongings::default()))?;
        private_files::write(&folder.join(FILE), &self.to_json(Belongings::default()))
    }

    pub fn key(&self) -> PersonKey {
        PersonKey::of(&self.signer)
    }

    pub fn seal_key(&self) -> SealKey {
        SealKey(self.sealer_public.to_bytes().into())
    }

    /// None if the recipient's key is one that nothing can be sealed to.
    pub fn seal(&self, recipient: &SealKey, associated: &[u8], plain: &[u8]) -> Option<Vec<u8>> {
        let mode = OpModeS::Auth((self.sealer.clone(), self.sealer_public.clone()));
        let recipient = PublicKey::from_bytes(&recipient.0).ok()?;
        // In place, which spares each chunk of a file a copy.
        let seal = hpke::single_shot_seal_inout_detached::<ChaCha20Poly1305, HkdfSha256, Kem>;
        let mut sealed = [&[0; ENCAPSULATED_BYTES], plain, &[0; TAG_BYTES]].concat();
        let (head, rest) = sealed.split_at_mut(ENCAPSULATED_BYTES);
        let (text, tail) = rest.split_at_mut(plain.len());
        let (encapsulated, tag) = seal(&mode, &recipient, INFO, text.into(), associated).ok()?;
        encapsulated.write_exact(head);
        tag.write_exact(tail);
        Some(sealed)
    }

    /// None unless `sender` sealed exactly this, for us, with the same associated data.
    pub fn open(&self, sender: &SealKey, associated: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
        let (encapsulated, sealed) = sealed.split_at_checked(ENCAPSULATED_BYTES)?;
        let encapsulated = Deserializable::from_bytes(encapsulated).ok()?;
        let mode = OpModeR::Auth(PublicKey::from_bytes(&sender.0).ok()?);
        let open = hpke::single_shot_open::<ChaCha20Poly1305, HkdfSha256, Kem>;
        open(&mode, &self.sealer, &encapsulated, INFO, sealed, associated).ok()
    }

    /// Half of a question's id is random, and half is a tag that only this key can make. So every
    /// copy of the profile `asker` can tell a real question's reply from an invented one.
    pub fn new_question_id(&self, asker: &ProfileId, receiver: PersonKey) -> MessageId {
        self.tagged(MessageId(rand::random()), asker, receiver)
    }

    pub fn has_asked(&self, id: MessageId, asker: &ProfileId, receiver: PersonKey) -> bool {
        self.tagged(id, asker, receiver).0.ct_eq(&id.0).into()
    }

    fn tagged(&self, mut id: MessageId, asker: &ProfileId, receiver: PersonKey) -> MessageId {
        let (random, tag) = id.0.split_at_mut(8);
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.signer.as_bytes());
        let about = [b"talk2copilot question", &*random, asker.as_str().as_bytes(), &receiver.0];
        tag.copy_from_slice(&hmac::sign(&key, &fields::join(&about)).as_ref()[..8]);
        id
    }

    /// As an armoured age file.
    pub fn export(&self, belongings: Belongings, passphrase: &Secret) -> Result<String> {
        if passphrase.expose().is_empty() {
            return Err(Error::EmptyPassphrase);
        }
        let recipient = age::scrypt::Recipient::new(SecretString::from(passphrase.expose()));
        age::encrypt_and_armor(&recipient, &self.to_json(belongings))
            .map_err(|cause| Error::Internal { cause: cause.to_string() })
    }

    pub fn import(armoured: &str, passphrase: &Secret) -> Result<(Self, Belongings)> {
        let mut identity = age::scrypt::Identity::new(SecretString::from(passphrase.expose()));
        // age's own bound goes by this machine's speed, and the file came from another.
        identity.set_max_work_factor(22);
        let lines: Vec<&str> = armoured.trim().lines().map(str::trim).collect();
        let json = age::decrypt(&identity, lines.join("\n").as_bytes())
            .map(Zeroizing::new)
            .map_err(|cause| Error::KeyImportFailed { cause: Cause::foreign(cause) })?;
        let file = serde_json::from_slice::<KeyFile>(&json).ok();
        file.and_then(|file| Some((Self::from_file(&file)?, file.belongings)))
            .ok_or(Error::KeyImportFailed { cause: Cause::HoldsNoKey })
    }

    fn from_file(file: &KeyFile) -> Option<Self> {
        let bytes =
            |hex: &Secret| HEXLOWER.decode(hex.expose().as_bytes()).ok().map(Zeroizing::new);
        let signer = SigningKey::try_from(bytes(&file.signing)?.as_slice()).ok()?;
        let sealer = PrivateKey::from_bytes(&bytes(&file.sealing)?).ok()?;
        Some(Self { signer, sealer_public: Kem::sk_to_pk(&sealer), sealer })
    }

    fn to_json(&self, belongings: Belongings) -> Zeroizing<Vec<u8>> {
        let hex = |bytes: &[u8]| Secret::new(&HEXLOWER.encode(bytes));
        let (signing, sealing) = (hex(self.signer.as_bytes()), hex(&self.sealer.to_bytes()));
        let file = KeyFile { format: FORMAT, signing, sealing, belongings };
        Zeroizing::new(crate::store::to_json(&file).into_bytes())
    }
}
