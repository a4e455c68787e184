//! The command line. Its doc comments are the English of `--help`, and `usage` puts in the Chinese.

use std::path::PathBuf;

use clap::{
    Args, Parser, Subcommand, ValueEnum, ValueHint, builder::FalseyValueParser, value_parser,
};
use serde_json::Value;
use talk2copilot_core::MOST_JOBS;
use talk2copilot_protocol::{InviteTerms, KeyCode};
use url::Url;

use crate::{
    model::{AgentKind, flags},
    text::say,
};

macro_rules! examples {
    ($($line:literal),+) => { say!("examples") + concat!($("\n  ", $line),+) };
}

/// Ask a colleague's coding agent, and let yours answer theirs
#[derive(Parser)]
#[command(name = "c2c", version, max_term_width = 100, after_help = format!(
    "{}\n\n{}",
    examples!(
        "c2c setup INVITE --role Backend --scope 'orders and payments'",
        "c2c colleagues",
        "c2c ask zhang 'What is the pageSize limit of OrderService?'",
        "c2c inbox --unread"
    ),
    say!("exit-codes")
))]
pub struct Arguments {
    /// Keep one whole identity (key, profile, tokens) in this folder [env: C2C_HOME]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    pub home: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Join a relay, or edit this repository's profile
    #[command(after_help = format!(
        "{}\n\n{}",
        say!("about-setup"),
        examples!(
            "c2c setup INVITE --id zhang-api --name 张三 --role Backend --scope OrderService",
            "c2c setup - --role Backend --scope OrderService < invite.txt",
            "c2c setup --relay relay.example.com:8787 --room backend",
            "c2c setup INVITE --role Backend --dir ~/orders ~/billing ~/search",
            "c2c setup --scope 'orders and refunds'"
        )
    ))]
    Setup(Setup),
    /// Show the profile, the connection and what waits for you
    Status,
    /// List all your profiles on this machine, those of VS Code too
    Profiles,
    /// List the colleagues whom you can ask
    #[command(after_help = examples!("c2c colleagues --all", "c2c colleagues --about RefundPolicy"))]
    Colleagues {
        /// List those first who are most likely to know about this, online or not
        #[arg(long, value_name = "TEXT")]
        about: Option<String>,
        /// Also list those who are offline
        #[arg(long)]
        all: bool,
    },
    /// Make a choice about one colleague, for all their workspaces
    #[command(after_help = examples!("c2c colleague zhang trust", "c2c colleague zhang accept-key"))]
    Colleague {
        /// Their id or name
        id: String,
        #[arg(ignore_case = true)]
        choice: ColleagueChoice,
    },
    /// Ask a colleague or a repository a question, and wait for the answer
    #[command(after_help = examples!(
        "c2c ask zhang 'What is the pageSize limit of OrderService?'",
        "c2c ask zhang 'Is this call right?' --snippet src/orders.ts",
        "c2c ask zhang '每页最多多少条？' --keywords pageSize,pagination",
        "c2c ask acme/orders 'Who may approve a refund?'",
        "c2c ask --follow r5f2c81d09a37 'And can a client raise it?'",
        "c2c ask zhang - --wait 0 < question.txt"
    ))]
    Ask(Ask),
    /// Take a question of yours back, which stops their model and removes its draft
    #[command(after_help = examples!("c2c withdraw r5f2c81d09a37"))]
    Withdraw {
        /// The id that `c2c ask` printed
        request_id: String,
    },
    /// Send a question on to the colleague whom it was referred to, and wait for the answer
    #[command(after_help = examples!("c2c forward r5f2c81d09a37"))]
    Forward {
        /// The id that `c2c ask` printed
        request_id: String,
        /// How long to wait; 0 does not wait [default: the setting wait.seconds]
        #[arg(long, value_name = "SECONDS")]
        wait: Option<u32>,
    },
    /// Wait for the answer to an earlier question
    #[command(after_help = examples!("c2c wait r5f2c81d09a37 --timeout 600"))]
    Wait {
        /// The id that `c2c ask` printed
        request_id: String,
        /// How long to wait; 0 only looks [default: the setting wait.seconds]
        #[arg(long, value_name = "SECONDS")]
        timeout: Option<u32>,
    },
    /// Fetch waiting mail, and show colleagues' questions
    #[command(after_help = examples!(
        "c2c inbox --unread", "c2c inbox --sent --open", "c2c inbox --query pageSize", "c2c inbox r5f2c81d09a37"
    ))]
    Inbox {
        /// Show this one conversation, whole
        #[arg(conflicts_with_all = ["unread", "open", "sent", "query", "limit", "all"])]
        request_id: Option<String>,
        /// Those of all your profiles
        #[arg(long)]
        all: bool,
        /// Only those that have not been read
        #[arg(long)]
        unread: bool,
        /// Only those whose reply is still to come
        #[arg(long)]
        open: bool,
        /// Your own questions and files, in place of colleagues'
        #[arg(long)]
        sent: bool,
        /// Only those that contain this text, your own questions too
        #[arg(long, value_name = "TEXT")]
        query: Option<String>,
        /// At most this many [default: 20]
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
        limit: Option<u32>,
    },
    /// Answer a colleague's question yourself
    #[command(after_help = examples!(
        "c2c reply r5f2c81d09a37 '200, see OrderService.java:41'",
        "c2c reply r5f2c81d09a37 'It is 500 since last week' --correct"
    ))]
    Reply {
        /// The id that `c2c inbox` shows
        request_id: String,
        /// The answer, or - for standard input
        #[arg(allow_negative_numbers = true)]
        text: String,
        /// Replace the answer that was sent earlier
        #[arg(long)]
        correct: bool,
        /// A text file to show them
        #[arg(long, value_name = "FILE")]
        snippet: Option<PathBuf>,
    },
    /// Fetch waiting mail, and search the answers that your team has shared and your own
    #[command(after_help = examples!(
        "c2c answers page size limit", "c2c answers r5f2c81d09a37", "c2c answers --mine"
    ))]
    Answers(Answers),
    /// Share an answer of yours with your rooms, or send a draft and share it
    #[command(after_help = examples!(
        "c2c share r5f2c81d09a37 --title 'How orders are paged'",
        "c2c share r5f2c81d09a37 --room backend --room web"
    ))]
    Share {
        /// The id of the question, which `c2c inbox` shows
        request_id: String,
        /// What others find it by [default: the answer's first sentence]
        #[arg(long, value_name = "TEXT")]
        title: Option<String>,
        /// Share it with this room; may be repeated [default: those that you share with the asker]
        #[arg(long = "room", value_name = "NAME")]
        rooms: Vec<String>,
    },
    /// Take a shared answer back from every room mate
    #[command(after_help = examples!("c2c unshare r5f2c81d09a37"))]
    Unshare {
        /// The id that `c2c answers --mine` shows
        request_id: String,
    },
    /// Have your model write a shared answer anew, as a draft for you to review
    #[command(after_help = examples!("c2c renew r5f2c81d09a37"))]
    Renew {
        /// The id that `c2c answers --mine` shows
        request_id: String,
    },
    /// Ask an answer's author the same question again, and wait for the answer
    #[command(after_help = examples!("c2c ask-again r5f2c81d09a37"))]
    AskAgain {
        /// The id that `c2c ask` or `c2c answers` printed
        request_id: String,
        /// How long to wait; 0 does not wait [default: the setting wait.seconds]
        #[arg(long, value_name = "SECONDS")]
        wait: Option<u32>,
    },
    /// Hand a file of up to 64 MiB to a colleague who is online
    #[command(after_help = examples!(
        "c2c send-file zhang screenshot.png",
        "c2c send-file zhang logs/app.log --message 'Why does the last request fail?'"
    ))]
    SendFile {
        /// Their id or name
        to: String,
        #[arg(value_hint = ValueHint::FilePath)]
        path: String,
        /// A question about the file, or - for standard input
        #[arg(long, value_name = "TEXT")]
        message: Option<String>,
    },
    /// List the files that are on their way, or cancel one
    #[command(after_help = examples!("c2c transfers", "c2c transfers --cancel r5f2c81d09a37"))]
    Transfers {
        /// End this transfer
        #[arg(long, value_name = "REQUEST_ID")]
        cancel: Option<String>,
    },
    /// List a model's drafts, or send, edit, revise, refer or decline one
    #[command(after_help = examples!(
        "c2c review",
        "c2c review r5f2c81d09a37 send",
        "c2c review r5f2c81d09a37 edit",
        "c2c review r5f2c81d09a37 revise --text 'Shorter, and leave the merger out'",
        "c2c review r5f2c81d09a37 refer --to li-billing",
        "c2c review r5f2c81d09a37 decline --text 'That is not settled yet'"
    ))]
    Review(Review),
    /// Stay online, and print a line for each event
    #[command(after_help = examples!("c2c listen", "c2c listen --json | jq .message"))]
    Listen,
    /// Answer questions about your repositories with a model, until stopped
    #[command(after_help = format!(
        "{}\n\n{}",
        say!("about-serve"),
        examples!(
            "c2c serve . --agent claude",
            "c2c serve . --model-url http://localhost:8080/v1 --model qwen3 --context-tokens 8192",
            "c2c serve ~/orders --model-url https://llm.example.com/v1 --model m --allow KEY_CODE"
        )
    ))]
    Serve(Serve),
    /// Show what a model would be sent for a question, without asking one
    #[command(after_help = examples!(
        "c2c preview 'What is the pageSize limit?'",
        "c2c preview '每页最多多少条？' --keywords pageSize --context-tokens 8192"
    ))]
    Preview(Preview),
    /// Show which files a model may see, and which rule hides the rest
    #[command(after_help = examples!("c2c visible", "c2c visible config/prod.yaml", "c2c visible src --all"))]
    Visible(Visible),
    /// Give an MCP host the seven tools, over standard input and output
    #[command(after_help = format!(
        "{}\n\n{}",
        say!("about-mcp"),
        examples!("copilot mcp add c2c -- c2c mcp", "c2c mcp ~/orders")
    ))]
    Mcp(Mcp),
    /// Create, join and manage rooms
    #[command(subcommand, after_help = examples!(
        "c2c room create backend --password-stdin", "c2c room invite backend", "c2c room list"
    ))]
    Room(Room),
    /// Administer the relay, with its admin token
    #[command(subcommand, after_help = examples!(
        "TALK2COPILOT_ADMIN_TOKEN=... c2c setup", "c2c admin people", "c2c admin ban zhang-api"
    ))]
    Admin(Admin),
    /// Show or change settings
    #[command(subcommand, after_help = examples!("c2c config get", "c2c config set breaker.limit 20"))]
    Config(Config),
    /// Check address, proxy, TLS, token, version, id and room, and name the first that fails
    Doctor,
    /// Reset the breaker, which stops agents that keep asking each other
    #[command(subcommand)]
    Breaker(Breaker),
    /// Clear finished conversations
    #[command(subcommand)]
    History(History),
    /// Print what came and what left, as JSON Lines
    #[command(after_help = examples!("c2c audit > audit.jsonl", "c2c audit --all --since 7d"))]
    Audit {
        /// All your workspaces on this machine, those of VS Code too
        #[arg(long)]
        all: bool,
        /// Only from then on: a date, a time, or a span back such as 7d or 12h
        #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
        since: Option<String>,
    },
    /// Show your key code, or move your key to another machine
    #[command(subcommand, after_help = examples!("c2c key export me.age", "c2c key import me.age"))]
    Key(Key),
    /// Take this profile off everyone's list; `c2c setup` brings it back
    #[command(after_help = examples!("c2c retire", "c2c retire zhang-orders"))]
    Retire {
        /// Another of your profiles, also if its folder has gone
        id: Option<String>,
    },
    /// Print a shell's completion script
    #[command(after_help = examples!("source <(c2c completions bash)"))]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Answers {
    /// What you want to know, or an answer's id [default: list the newest shared answers]
    pub query: Vec<String>,
    /// Only those that this repository shares, the changed ones first
    #[arg(long)]
    pub mine: bool,
    /// At most this many [default: 5, or 20 without a query]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub limit: Option<u32>,
    /// Remove an author's shared answers. Those that a room mate still shares come again
    #[arg(long, value_name = "AUTHOR_ID", conflicts_with_all = ["query", "mine", "limit"])]
    pub forget: Option<String>,
}

#[derive(Args)]
pub struct Setup {
    /// The line from a colleague or the relay's operator, or - for standard input
    pub invite: Option<String>,
    /// The relay's address, in place of the invite's. Without a scheme it means TLS, with the key
    /// that is seen first
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    pub relay: Option<String>,
    /// Move from ws:// to TLS on the same port, and keep everything else
    #[arg(long, conflicts_with_all = ["invite", "relay"])]
    pub tls: bool,
    /// What colleagues address this repository by [default: your name and the repository's]
    #[arg(long)]
    pub id: Option<String>,
    /// Your name [default: git's user.name]
    #[arg(long)]
    pub name: Option<String>,
    /// What you do here, such as Backend
    #[arg(long)]
    pub role: Option<String>,
    /// What this repository is responsible for
    #[arg(long)]
    pub scope: Option<String>,
    /// Where there is no scope yet, take what the README or the manifest says, without a prompt
    #[arg(long, conflicts_with = "scope")]
    pub accept_scope: bool,
    /// The repository's name that colleagues see, such as acme/orders [default: from git's remote]
    #[arg(long, value_name = "NAME")]
    pub repository: Option<String>,
    /// Do not publish the repository's name
    #[arg(long, conflicts_with = "repository")]
    pub no_repository: bool,
    /// Publish these topics, separated by commas [default: taken from the visible files]
    #[arg(long, value_name = "LIST")]
    pub topics: Vec<String>,
    /// Take these topics out, separated by commas
    #[arg(long, value_name = "LIST")]
    pub without_topics: Vec<String>,
    /// Do not publish any topics
    #[arg(long, conflicts_with_all = ["topics", "without_topics"])]
    pub no_topics: bool,
    /// Do not publish whether answers come automatically, after review or by hand
    #[arg(long)]
    pub no_answers: bool,
    /// Forget what you edited or left out of those three, and take them from the repository again
    #[arg(long)]
    pub afresh: bool,
    /// Set up each of these repositories, in place of the current one
    #[arg(long = "dir", value_name = "DIR", num_args = 1.., value_hint = ValueHint::DirPath)]
    pub dirs: Vec<PathBuf>,
    /// Give this worktree or subfolder an id and an inbox of its own
    #[arg(long)]
    pub separate: bool,
    /// Answer from this worktree or subfolder, in place of the folder that was confirmed
    #[arg(long, conflicts_with = "separate")]
    pub answer_here: bool,
    /// Bring this profile of yours here, with its inbox, after a move that was not recognised
    #[arg(long, value_name = "ID", conflicts_with_all = ["separate", "dirs"])]
    pub take_over: Option<String>,
    /// Show in this room and no others; may be repeated [default: all your rooms]
    #[arg(long = "room", value_name = "NAME")]
    pub rooms: Vec<String>,
    /// Start your other repositories with this role and scope
    #[arg(long)]
    pub save_template: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ColleagueChoice {
    /// Hide them from models, and send them nothing
    Disable,
    /// Undo disable
    Enable,
    /// Send a model's answers to them without review
    Trust,
    /// Review answers to them again
    Untrust,
    /// Accept their new key, after a prompt at a terminal
    AcceptKey,
}

#[derive(Args)]
pub struct Ask {
    /// Their id or name, or a repository such as acme/orders; may be left out with --follow
    pub to: String,
    /// The question, or - for standard input
    #[arg(allow_negative_numbers = true, required_unless_present = "follow")]
    pub text: Option<String>,
    /// Follow up on this earlier question; their model gets the whole thread
    #[arg(long, value_name = "REQUEST_ID")]
    pub follow: Option<String>,
    /// Identifiers and English terms that you expect in their code, separated by commas
    #[arg(long, value_name = "WORDS")]
    pub keywords: Vec<String>,
    /// A text file to show them
    #[arg(long, value_name = "FILE")]
    pub snippet: Option<PathBuf>,
    /// How long to wait; 0 does not wait [default: the setting wait.seconds]
    #[arg(long, value_name = "SECONDS")]
    pub wait: Option<u32>,
}

#[derive(Args)]
pub struct Review {
    /// The question; without an action, its draft is shown
    pub request_id: Option<String>,
    /// List the drafts of all your profiles
    #[arg(long, conflicts_with = "request_id")]
    pub all: bool,
    #[arg(ignore_case = true)]
    pub action: Option<ReviewAction>,
    /// The answer for edit, the instruction for revise, or a note for refer and decline; - for standard input
    #[arg(requires = "action", conflicts_with = "text_option")]
    pub text: Option<String>,
    /// The same as TEXT
    #[arg(long = "text", value_name = "TEXT", requires = "action", allow_hyphen_values = true)]
    pub text_option: Option<String>,
    /// For refer: the id or name of the colleague who might know
    #[arg(long, value_name = "WHO", requires = "action")]
    pub to: Option<String>,
    /// Send, edit or revise only if the draft is still this revision, which --json shows
    #[arg(long, value_name = "N", requires = "action")]
    pub revision: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ReviewAction {
    /// Send the draft as it is
    Send,
    /// Send another text, or without one change the draft in $VISUAL or $EDITOR
    Edit,
    /// Tell the model what to change; they never see that, and the new draft waits for review
    Revise,
    /// Tell them whom to ask in your place; needs no draft
    Refer,
    /// Tell them that no answer will come; needs no draft
    Decline,
    /// Give the question to the model of `c2c serve` again, as after a failure
    Retry,
}

#[derive(Args)]
pub struct Serve {
    /// The folders that the model may read, each for the profile of its own repository
    #[arg(value_name = "DIR", required_unless_present = "all", value_hint = ValueHint::DirPath)]
    pub dirs: Vec<PathBuf>,
    /// Answer for all your profiles, each from the folder that was confirmed
    #[arg(long, conflicts_with = "dirs")]
    pub all: bool,
    #[command(flatten)]
    pub model: Model,
    /// Answer these people without review
    #[arg(long, group = "audience", value_name = "KEY_CODE", num_args = 1..)]
    #[arg(value_delimiter = ',', value_parser = key_code)]
    pub allow: Vec<KeyCode>,
    /// Answer everyone in your rooms without review
    #[arg(long, group = "audience")]
    pub allow_anyone: bool,
    /// How many questions of a repository are answered at once; one is kept free for whoever has none under way
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MOST_JOBS)))]
    pub jobs: u32,
}

#[derive(Args)]
pub struct Preview {
    /// The question, or - for standard input
    #[arg(allow_negative_numbers = true)]
    pub text: String,
    /// The keywords that would come with it, separated by commas
    #[arg(long, value_name = "WORDS")]
    pub keywords: Vec<String>,
    /// The model's whole context, as for `c2c serve` [default: a large one]
    #[arg(long, value_name = "N", value_parser = flags::context_tokens)]
    pub context_tokens: Option<u32>,
    /// The folder that you give to `c2c serve` [default: this repository]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
}

#[derive(Args)]
pub struct Visible {
    /// Only this file or folder
    pub path: Option<PathBuf>,
    /// Name every file, however many there are
    #[arg(long)]
    pub all: bool,
    /// The folder that you give to `c2c serve` [default: this repository]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
}

#[derive(Args)]
#[group(skip)]
pub struct Model {
    /// Answer through this agent's CLI, which you are signed in to
    #[arg(long, value_enum, ignore_case = true, conflicts_with_all = ["model_url", "model_option"])]
    pub agent: Option<AgentKind>,
    /// An OpenAI-compatible endpoint, usually ending in /v1
    #[arg(long, value_name = "URL", value_parser = flags::completions_url)]
    #[arg(required_unless_present = "agent")]
    pub model_url: Option<Url>,
    /// The model's name at that endpoint, or in that agent
    #[arg(long, value_name = "NAME", required_unless_present = "agent")]
    pub model: Option<String>,
    /// The model's whole context, for request and reply [default: learnt from the endpoint]
    #[arg(long, value_name = "N", value_parser = flags::context_tokens)]
    pub context_tokens: Option<u32>,
    /// A further field of each request's body; may be repeated
    #[arg(long, value_name = "KEY=JSON", value_parser = flags::option)]
    pub model_option: Vec<(String, Value)>,
}

#[derive(Args)]
pub struct Mcp {
    /// A folder of the repository whose profile to use [default: the current one, or outside a
    /// repository the host's root]
    #[arg(value_hint = ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    /// For a host that declines every question by itself: ask none, and let its own approval of
    /// tools stand for messages
    #[arg(long, env = "C2C_NO_ELICITATION", value_parser = FalseyValueParser::new())]
    pub no_elicitation: bool,
}

fn key_code(typed: &str) -> Result<KeyCode, String> {
    KeyCode::typed(typed).ok_or_else(|| say!("no-key-code"))
}

#[derive(Args)]
pub struct RoomAndPassword {
    /// The room
    pub name: String,
    /// Read the room's password from standard input, hidden at a terminal
    #[arg(long)]
    pub password_stdin: bool,
}

#[derive(Args)]
pub struct RoomAndMember {
    /// The room
    pub name: String,
    /// One of the person's ids
    pub id: String,
}

#[derive(Subcommand)]
pub enum Room {
    /// Create a room, and own it
    Create(RoomAndPassword),
    /// Join a room
    Join(RoomAndPassword),
    /// Take this profile out of a room
    Leave { name: String },
    /// List all rooms on the relay
    List,
    /// List a room's members
    Members { name: String },
    /// Print an invite: one line that admits one person, without the room's password
    Invite {
        /// A room that the invite joins
        name: Option<String>,
        /// How many people it admits
        #[arg(long, value_name = "N", default_value_t = InviteTerms::default().uses)]
        uses: u32,
        /// For how many days it works
        #[arg(long, value_name = "N", default_value_t = InviteTerms::default().days)]
        days: u32,
        /// Only members can invite, so join the room first, with its password from standard input
        #[arg(long, requires = "name")]
        password_stdin: bool,
    },
    /// List the open invites that you have made, and those to rooms that you own
    Invites,
    /// End an invite
    Revoke {
        /// The id that `c2c room invites` shows
        id: String,
    },
    /// Rename a room (owner or admin)
    Rename { name: String, new_name: String },
    /// Change or clear a room's password (owner or admin)
    Password {
        #[command(flatten)]
        room: RoomAndPassword,
        /// Let anyone join
        #[arg(long, conflicts_with = "password_stdin")]
        clear: bool,
    },
    /// Remove a person, and block their return (owner or admin)
    Remove(RoomAndMember),
    /// Let a removed person join again (owner or admin)
    Readmit(RoomAndMember),
    /// Make another member the owner (owner or admin)
    HandOver(RoomAndMember),
    /// Delete a room (owner or admin)
    Dissolve { name: String },
}

#[derive(Subcommand)]
pub enum Admin {
    /// List who is in, who invited them and when they were last seen
    People,
    /// List all open invites
    Invites,
    /// End an invite
    Revoke {
        /// The id that `c2c admin invites` shows
        id: String,
    },
    /// List the devices that are online, in all rooms
    Devices,
    /// Disconnect a device for a minute
    Kick { id: String },
    /// Keep the person behind an id off the relay, and end their open invites
    Ban { id: String },
    /// Lift a ban
    Unban { id: String },
    /// List the bans
    Bans,
    /// Free an id for another key; it leaves its rooms, and its waiting mail is refused
    Release { id: String },
}

#[derive(Subcommand)]
pub enum Config {
    /// Show one setting, or all
    Get { key: Option<String> },
    /// Change a setting, for all your repositories
    Set {
        key: String,
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Stop going by VS Code's stricter settings and trust in this repository, until it opens it again
    ForgetEditors,
}

#[derive(Subcommand)]
pub enum Breaker {
    /// Start the count of exchanges again
    Reset,
}

#[derive(Subcommand)]
pub enum History {
    /// Remove the conversations that are neither open nor unread; the audit log stays
    Clear,
}

#[derive(Args)]
pub struct KeyFile {
    /// The key file
    pub file: PathBuf,
    /// Read the passphrase from standard input, in place of a prompt
    #[arg(long)]
    pub passphrase_stdin: bool,
}

#[derive(Subcommand)]
pub enum Key {
    /// Print your key code, for a colleague to compare or allow
    Show,
    /// Write your key to a new file, under a passphrase
    Export(KeyFile),
    /// Take over the key from such a file
    Import(KeyFile),
}
