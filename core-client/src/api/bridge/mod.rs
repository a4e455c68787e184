//! The core for hosts in another language: commands and results as JSON, with generated types.

mod generated;
mod toolbox;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use talk2copilot_protocol::{InviteTerms, Listing, Operation, ProfileId, RoomName, Secret};
use ts_rs::TS;

pub use self::generated::{manifest_contributions, manifest_texts, typescript};
pub use self::toolbox::{Toolbox, toolbox};
use super::{
    Answering, Answers, AnswersRequest, Audit, AuditRequest, Check, Colleagues, Configuration,
    Conversation, Conversations, Decision, Doctor, Files, FoundAnswers, InviteLine, Offboarding,
    Options, Preview, PreviewRequest, Profile, ProfileSummary, Profiles, Prompt, Relay, Review,
    Rooms, Services, ShareOffer, Sharing, Status, Update, UpdateOffer, Updates, VisibleFiles,
    Warnings, catch_panic,
    conversations::{LocalSource, Overview, OverviewRequest},
    tools::{
        Audience, Call, Outcome, Progress, Proposal, Recipient, ReplyMessage, SendMessage, Tool,
        Tools,
    },
};
use crate::{
    account::{Environment, ModelRequest, Places, ProfileForm, Settings, Unreviewed},
    answering::WorkStep,
    clock::Clock,
    link::{Connection, ConnectionMode},
    mail::transfers::Transfer,
    model::{Cause, Choice, Colleague, Error, RequestId, Result},
    sending::ShareRequest,
    store::AuditEntry,
    text::{Failure, Language, Naming, Reader, Voice},
};

/// What a host opens its profile with.
#[derive(Debug, Deserialize, TS)]
pub struct Opening {
    /// An editor's own folder for the profiles that it makes. Any other host has none, and goes by
    /// `C2C_HOME` and the settings of `c2c`.
    pub storage: Option<std::path::PathBuf>,
    /// For an editor, the URI of its window's folder or workspace file. For any other host a folder,
    /// whose checkout takes the place of the environment's folders.
    pub workspace: String,
    /// The editor's window is on a single folder, and so shares the profile of its repository.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub is_one_folder: bool,
    pub environment: Environment,
    /// An editor's display language. Messages for its user then point to the panel, not to `c2c`.
    #[ts(optional)]
    pub language: Option<String>,
}

impl Opening {
    pub fn into_options(mut self) -> Result<Options> {
        let places = if let Some(storage) = &self.storage {
            let folder = self.environment.folders.first().filter(|_| self.is_one_folder);
            Places::for_editor(storage, &self.workspace, folder.map(AsRef::as_ref))?
        } else {
            let (places, top) = Places::for_repository(None, self.workspace.as_ref())?;
            self.environment.folders = vec![top];
            places
        };
        Ok(Options {
            places,
            mode: ConnectionMode::Resident,
            clock: Clock::default(),
            environment: self.environment,
            unreviewed: Unreviewed::NobodyElse,
            voice: voice(self.language.as_deref()),
        })
    }
}

/// A host that names no language has no panel.
fn voice(editor_language: Option<&str>) -> Voice {
    let editor = |tag| Voice { language: Language::of_locale(tag), reader: Reader::Editor };
    editor_language.map(editor).unwrap_or_default()
}

/// What the core asks of such a host. Each variant says what the answer is.
#[derive(Debug, Serialize, TS)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum HostRequest {
    /// A boolean.
    Confirm(Prompt),
    /// A `ModelReply` or a `ModelError`.
    Complete(ModelRequest),
    /// How many tokens one request to the model may hold, or null.
    InputTokens,
    /// True if the user's organisation keeps this file from AI, and otherwise false.
    Excludes { file: std::path::PathBuf },
    /// A list of `UnsavedFile`, or null. It is asked once for each answer. The core waits 5 seconds,
    /// and takes 1,000 files and 32 MiB.
    UnsavedFiles,
    /// The secret or null.
    ReadSecret { name: String },
    /// Null.
    WriteSecret { name: String, value: String },
}

/// Declares each command once: its input, its result and what it calls.
macro_rules! commands {
    ($services:ident, $progress:ident; $(
        $(#[doc = $doc:literal])* $name:ident { $($field:ident: $type:ty),* } -> $output:ty = $body:expr;
    )*) => {
        #[allow(non_camel_case_types, clippy::large_enum_variant)]
        #[derive(Deserialize)]
        #[serde(tag = "command")]
        enum Command { $($name { $($field: $type),* }),* }

        async fn dispatch(
            $services: &Services,
            command: Command,
            $progress: Listener<'_>,
        ) -> Result<Value> {
            match command {
                $(Command::$name { $($field),* } => {
                    let output: $output = $body;
                    Ok(json!(output))
                })*
            }
        }

        fn describe_commands(types: &mut generated::Types) {
            $(
                let fields = vec![$((stringify!($field), types.name::<$type>())),*];
                let output = types.name::<$output>();
                types.command(stringify!($name), &[$($doc),*], fields, output);
            )*
        }
    };
}

commands! { services, progress;
    configure { environment: Environment } -> () = Configuration(services).set_environment(environment);
    status {} -> Status = {
        // The user may have mended a file of rules, which nothing watches.
        if services.answerer.all_hidden.cause().is_some() {
            Answering(services).check_hiding().await;
        }
        Status::of(services)?
    };
    connect { connection: Connection } -> Warnings = Warnings::new(Relay(services).connect(connection).await?, services.voice);
    save_profile { form: ProfileForm } -> () = Profile(services).save(form)?;
    /// What the README or the manifest says of the project.
    suggest_scope {} -> Option<String> = Profile(services).suggest_scope().await;
    /// Repository and topics to show the user, and then to pass to `save_profile`.
    propose_details { afresh: bool } -> crate::model::own_details::OwnDetails = Profile(services).propose_details(afresh).await?;
    /// Gives this folder a profile of its own. The host then opens the core anew.
    separate_profile {} -> () = Profile(services).separate()?;
    /// Brings that profile to this folder. The host then opens the core anew.
    take_over_profile { id: String } -> () = Profiles(services).take_over(&id)?;
    /// All of the person's on this machine that have been set up.
    profiles {} -> Vec<ProfileSummary> = Profiles(services).all()?;
    /// Waits until the profile is connected and in its rooms.
    joined {} -> () = Relay(services).joined().await?;
    check_connection {} -> Vec<Check> = Doctor(services).check_connection().await;
    save_template {} -> () = Profile(services).save_template()?;
    /// Changes from `ws://` to `wss://`, and keeps everything else.
    move_to_tls {} -> Warnings = Warnings::new(Relay(services).move_to_tls().await?, services.voice);
    /// Without terms, it admits one person for seven days.
    invite { room: Option<RoomName>, terms: Option<InviteTerms> } -> InviteLine =
        InviteLine::new(Rooms(services).invite(room, terms.unwrap_or_default()).await?, services.voice);
    remove_member { room: RoomName, id: ProfileId } -> Warnings = Warnings::new(Rooms(services).remove(room, id).await?, services.voice);
    ban { id: ProfileId } -> Offboarding = Offboarding::new(Rooms(services).ban(id).await?, services.voice);
    /// A room's or an admin's operation.
    request { operation: Operation } -> Listing = Rooms(services).request(operation).await?;
    parse_id { typed: String } -> ProfileId = typed.parse()?;
    parse_room { typed: String } -> RoomName = typed.parse()?;
    /// Fails if the setting cannot take that value.
    check_setting { key: String, value: Value } -> () = Settings::default().set(&key, value)?;
    retire {} -> Warnings = Warnings::new(Profile(services).retire().await?, services.voice);
    export_key { passphrase: Secret } -> String = Profile(services).export_key(&passphrase)?;
    import_key { key: String, passphrase: Secret } -> Warnings = Warnings::new(Profile(services).import_key(&key, &passphrase)?, services.voice);

    /// Whom to name while a call runs.
    counterpart { tool: Tool, input: Value } -> Option<Recipient> = Tools::new(services).confirming().recipient(tool, &input).await;
    /// Runs a tool that sends nothing. A send waits for `settle`, and with `may_not_ask` for
    /// `c2c review` too.
    propose { tool: Tool, input: Value, naming: Naming, may_not_ask: bool } -> Proposal =
        Tools::new(services).confirming().propose(tool, &input, may_not_ask, for_model(naming, progress)).await;
    /// The user's answer to a proposal, with the same `input`. The result goes to the model as it is.
    settle { request_id: String, revision: u32, agreed: bool, input: Value, naming: Naming } -> Value =
        Tools::new(services).confirming().settle(&request_id, revision, agreed, &input, for_model(naming, progress)).await;
    /// What a summary of a conversation has to keep.
    open_requests { naming: Naming } -> Option<String> =
        Tools::new(services).open_requests(naming)?;

    /// Everyone, offline and disabled ones too.
    colleagues {} -> Vec<Colleague> = Colleagues(services).all()?;
    /// Those who match, the most likely to know first.
    search_colleagues { about: String } -> Vec<super::RankedColleague> = Colleagues(services).search(&about)?;
    choose { id: String, choice: Choice } -> Colleague = Colleagues(services).choose(&id, choice).await?;
    /// Asks the user through the host.
    accept_key { id: String } -> bool = Colleagues(services).accept_key(&id).await?;

    conversations { query: Option<String>, limit: usize } -> Vec<Conversation> =
        Conversations(services).list(query.as_deref(), limit)?;
    overview { request: OverviewRequest } -> Overview = Conversations(services).overview(&request)?;
    /// Those files of the answer's provenance that exist here.
    local_sources { request_id: String } -> Vec<LocalSource> = Conversations(services).local_sources(&request_id).await?;
    conversation { request_id: String } -> Conversation = Conversations(services).get(&request_id)?;
    mark_read { request_ids: Vec<RequestId> } -> () = Conversations(services).mark_read(&request_ids)?;
    /// The question and all that share its thread, oldest first.
    thread { request_id: String } -> Vec<Conversation> = Conversations(services).thread(&request_id)?;
    /// A reply that the user has written.
    reply { request_id: String, text: String } -> Outcome = {
        let input = ReplyMessage { request_id, message: text, ..ReplyMessage::default() };
        Tools::new(services).reply_message(input, for_person(progress)).await?
    };
    /// The same, in place of the reply that has left.
    correct { request_id: String, text: String } -> Outcome = {
        let input = ReplyMessage { request_id, message: text, correct: true, ..ReplyMessage::default() };
        Tools::new(services).reply_message(input, for_person(progress)).await?
    };
    /// A follow-up that the user has written. It does not wait for the answer.
    follow_up { request_id: String, text: String } -> Outcome = {
        let input = SendMessage { follows: Some(request_id), message: text, wait_seconds: Some(0), ..SendMessage::default() };
        Tools::new(services).send_message(input, for_person(progress)).await?
    };
    withdraw { request_id: String } -> Outcome = Conversations(services).withdraw(&request_id, for_person(progress)).await?;
    /// Sends a referred question on. It does not wait for the answer.
    forward { request_id: String } -> Outcome = Conversations(services).forward(&request_id, Some(0), for_person(progress)).await?;
    review { request_id: String, decision: Decision } -> Outcome =
        Review(services).decide(&request_id, decision, for_person(progress)).await?;
    /// Has the model change that draft as `text` says, and returns at once. Meanwhile the draft has
    /// `revising` set. A notice of the kind `draft` follows, also if the model fails.
    revise { request_id: String, revision: u32, text: String } -> () =
        Answering(services).revise(&request_id, Some(revision), &text)?;
    /// The first request that a model would be sent for a question. No model is asked.
    preview { request: PreviewRequest } -> Preview = Answering(services).preview(request).await?;
    /// What a model may see of the workspace, or of a file or folder in it, and what hides the rest.
    visible { path: Option<std::path::PathBuf> } -> VisibleFiles = Answering(services).visible(path).await?;
    answer_with_model { request_id: String } -> () = Answering(services).answer_with_model(&request_id)?;
    answer_in_chat { request_id: String } -> () = Answering(services).answer_in_chat(&request_id)?;
    work_steps { request_id: String } -> Vec<WorkStep> = Answering(services).steps(&request_id);
    /// Those that have no reply yet, oldest first.
    open_questions {} -> Vec<RequestId> = Conversations(services).open_questions()?;
    /// Gives the model's name if it can call a tool and use the result.
    probe_model {} -> String = Answering(services).probe_model().await?;
    /// The text to put into the chat's input without sending it.
    continue_in_chat { request_id: String, inbox_tool: String } -> String =
        Conversations(services).continue_in_chat(&request_id, &inbox_tool)?;

    /// Searches or lists the kept answers that are here already.
    answers { request: AnswersRequest } -> FoundAnswers = Answers(services).find(&request)?;
    /// All that `share` would share, to show the user first.
    share_offer { request_id: String } -> ShareOffer = Answers(services).offer(&request_id).await?;
    share { request: ShareRequest } -> Sharing = Answers(services).share(request, for_person(progress)).await?;
    unshare { request_id: String } -> Sharing = Answers(services).unshare(&request_id).await?;
    /// Gives the conversation in which the new draft of a shared answer is made and reviewed.
    renew { request_id: String } -> RequestId = Answers(services).renew(&request_id)?;
    /// It does not wait for the answer.
    ask_again { request_id: String } -> Outcome = Answers(services).ask_again(&request_id, Some(0), for_person(progress)).await?;
    /// Removes the answers of a former room mate, and says how many they were.
    forget_answers { author: String } -> usize = Answers(services).forget(&author)?;

    transfers {} -> Vec<Transfer> = Files(services).transfers();
    cancel_transfer { request_id: String } -> () = Files(services).cancel_transfer(&request_id)?;
    files_folder {} -> std::path::PathBuf = Files(services).folder()?;

    reset_breaker {} -> () = Configuration(services).reset_breaker()?;
    clear_history {} -> usize = Conversations(services).clear_history()?;
    audit_log { request: AuditRequest } -> Vec<AuditEntry> = Audit(services).log(&request)?;

    update_offer {} -> Option<UpdateOffer> = Updates(services).offer().await?;
    /// Downloads and checks the relay's package, for the host to install.
    fetch_update { key: String, platform: String } -> Update =
        Updates(services).fetch(&key, platform).await?;
}

pub struct Bridge<'a>(pub(crate) &'a Services);

type Listener<'a> = &'a (dyn Fn(Progress) + Send + Sync);

impl Bridge<'_> {
    /// Runs `{"command": name, ...input}`. A panic comes back as a failure like any other.
    pub async fn run(&self, command: Value, progress: Listener<'_>) -> Result<Value, Failure> {
        let work = async { dispatch(self.0, parsed(command)?, progress).await };
        catch_panic(work).await.map_err(|error| self.0.voice.failure(&error))
    }
}

/// Has `open` open a profile as an [`Opening`] describes it, with a panic as a failure like any other.
pub async fn open<T>(
    opening: Value,
    open: impl FnOnce(Options) -> Result<T>,
) -> Result<T, Failure> {
    let voice = voice(opening["language"].as_str());
    let work = async { open(parsed::<Opening>(opening)?.into_options()?) };
    catch_panic(work).await.map_err(|error| voice.failure(&error))
}

fn parsed<T: DeserializeOwned>(json: Value) -> Result<T> {
    serde_json::from_value(json)
        .map_err(|cause| Error::InvalidInput { cause: Cause::foreign(cause) })
}

fn for_model(naming: Naming, progress: Listener<'_>) -> Call<'_> {
    Call { audience: Audience::Model, naming: Some(naming), progress }
}

fn for_person(progress: Listener<'_>) -> Call<'_> {
    Call { audience: Audience::Person, naming: None, progress }
}
