//! Secrets that are known by the name before them, in the forms that languages give such a pair.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{
    logins::IN_COMMAND,
    patterns::{Check, Found, compile, value_of},
    values::{
        is_chosen_number, is_filled_in, is_generated, is_no_name, is_no_variable, is_password,
    },
};
use crate::SecretKind;

const ASSIGNED: SecretKind = SecretKind::Assignment;

/// The last word of every name that announces a secret. Only this is looked for in the whole text.
/// Together, the short words and the long ones start in too many ways for one quick search.
static LAST_WORDS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r"pass(?:word\d?|wd|phrase)?|secret|token", "pwd|key"]
        .map(|words| compile(&format!(r"(?i)(?:{words})(?:_(?:base|prod|production))?\b")))
});

/// The name of what a person chooses. `PWD` alone is the shell's folder.
static PASSWORD_NAME: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"(?:(?i:password\d?|passwd|passphrase|[_;]pwd
        |(?:\b|_|db|user|admin|mail|smtp|ftp|store|key|require)pass)|Pwd|\bpwd)
        (?i:_prod|_production)?\z",
    )
});

/// The name of what a machine usually makes.
static TOKEN_NAME: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"(?i)(?:secret|token|secret_key_base|(?:api|app|access|account|auth|encryption|functions
        |master|model|private|secret|signing|subscription)[_-]?key)(?:_prod|_production)?\z",
    )
});

/// Tokens that open nothing. Short words count only where a word starts, and most only as the whole
/// name, because `RESTART_TOKEN`, `STATUS_PAGE_TOKEN` and `SYNC_TOKEN` are credentials.
static HARMLESS_NAME: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"(?:(?i:paging|pagination|continuation|public[_-]?key|idempotency|cancellation|badge\.svg\?)
        |(?:(?:^|[^A-Za-z]|\\n)(?i:next|prev|previous|progress|start[_-]?page)
        |[a-z](?:Next|Prev|Previous|Progress|StartPage))(?i:[_-]?(?:page|sync|forward|backward))?
        |(?:^|[^\w-]|--|\\n)(?:sync|(?i:(?:(?:set|with|x|current|initial|last|new)[_-]?)?
        (?:page|continue|cursor|skip|delta|resume|start|starting|scroll))))
        (?i:[_-]?token)\z",
    )
});

/// How far before the end of a name its surroundings are looked at.
const BEFORE_BYTES: usize = 200;
/// What follows a name is read up to this many names further on. So no form reads a byte more
/// often than this, whatever its pattern, and yet a value may have any length.
const AFTER_NAMES: usize = 8;

struct Form {
    kind: SecretKind,
    /// What ends with the name.
    before: &'static str,
    /// What follows the name. Its group is the value.
    after: &'static str,
    /// The check under a password's name.
    password: Check,
    /// The check under a token's name. Parsers and prose have tokens too, so it is often stricter.
    token: Check,
}

const ANYWHERE: Form =
    Form { kind: ASSIGNED, before: "", after: "", password: is_password, token: is_password };

/// In a .env file or a Dockerfile, even a plain word is a password.
const ENVIRONMENT: Form = Form {
    before: r"^(?:export |ENV |ARG )?[A-Z0-9_]+",
    password: is_filled_in,
    token: is_filled_in,
    ..ANYWHERE
};

/// Without quotes, code looks much the same, so the value must not be a name.
const UNQUOTED: Form = Form { password: is_no_variable, token: is_no_name, ..ANYWHERE };

const FORMS: &[Form] = &[
    Form { after: r#"=([^\s"'`]\S{7,})"#, ..ENVIRONMENT },
    Form { after: r#"=(?:<phrase>|["']([^"'\r\n]{8,})["'])"#, ..ENVIRONMENT },
    Form {
        before: r"^[ \t]*ENV +\w+",
        after: r#"[ \t]+(?:([^\s"']\S{7,})|<argument>)"#,
        ..ENVIRONMENT
    },
    // A pair in quotes or in a list, where no shell reads the signs. A second pair is no part of it.
    Form {
        before: r"(?:<quote>[\w.-]+|^[ \t]*(?:- |ENV (?:\S+ )*)[A-Z0-9_]+)",
        after: r#"=([^\s"'`;&=\\][^\s"'=\\]{7,}?=*)(?:<quote>|\s|\\+[nr]|$)"#,
        ..ANYWHERE
    },
    // A shell command, a query or a connection string.
    Form { after: r"=(<bare>)", ..ANYWHERE },
    // An assignment or an attribute, perhaps with a type before the sign and a wrapper after it.
    Form {
        after: r#"(?:<quote>?\]?[ \t]*(?::|=|:=|=>|\?=|<-)|\??:[ \w&'\[\]<>|?.]{1,40}=
        |(?:\[\w*\]| (?:As )?(?i:string|n?varchar2?)(?:\(\w+\))?| \{ get;[a-z ;]*\}) ?:?=)
        [ \t]*(?:(?:String::from|Some|new String|\[\]byte|Secret\w{0,6})\(|[bruLN@])?
        <literal>"#,
        ..ANYWHERE
    },
    // A long line that a formatter broke after the sign, and a string in backticks.
    Form {
        after: r"(?:<quote>?:| :?=(?: \()?)\r?\n[ \t]+<literal>",
        token: is_generated,
        ..ANYWHERE
    },
    Form { after: r" :?= `([^\s`]{8,})`", token: is_generated, ..ANYWHERE },
    // YAML, an INI file or a header.
    Form { after: r#"(?:[ \t]*[:=][ \t]+|[ \t]+=)([^\s"',;]{8,}?)<end>"#, ..UNQUOTED },
    // A YAML block.
    Form { after: r#": [>|][-+]?\r?\n[ \t]+([^\s"',;]{8,}?)<end>"#, ..UNQUOTED },
    // What stands in for a variable that is not set.
    Form {
        after: r"(?:<quote>[\])])? (?:\|\||\?\?|\?:|or) <literal>",
        token: is_generated,
        ..ANYWHERE
    },
    Form { before: r"\$\{[\w.-]+", after: r":[-=]?([^\s{}]{8,})\}", ..ANYWHERE },
    // An XML element, by its own name or by that in an attribute or in the element before it.
    Form {
        before: r"<[\w:.-]+",
        after: r"(?:\s[^<>]*)?><space>*(?:<!\[CDATA\[)?([^\s<]{8,}?)(?:\]\]>)?<space>*<\\?/",
        ..ANYWHERE
    },
    Form {
        before: r"(?i:name|key)(?:=<quote>|>)[\w:.-]+",
        after: r#"(?:<quote>(?: [\w:]+="\w*")?>(?:\s*<value>)?|</\w+>\s*<(?i:value|string)>)
        ([^\s<]{8,})</"#,
        token: is_generated,
        ..ANYWHERE
    },
    // A name and a value as two attributes or fields.
    Form {
        after: r#"<quote>?,?(?: [\w:]+="[\w.]*")?(?:<space>*<quote>|<space>+)
        (?i:(?:parameter|default)?value)<quote>?[ \t]*[:=][ \t]*<literal>"#,
        ..ANYWHERE
    },
    Form { after: r#"<quote>?<space>+value:[ \t]+([^\s"',;]{8,}?)<end>"#, ..UNQUOTED },
    // A Terraform variable.
    Form { after: r#"" \{[^{}]*?\sdefault *= *"(<quoted>)""#, ..ANYWHERE },
    // A setter or a builder. Other calls, such as `getSecret`, take the secret's name.
    Form {
        before: r"(?:\b(?i:set|with)\w+|(?:\.|->)
        (?i:password|token|(?:api|secret|client|access)_?(?:key|secret|token)))",
        after: r"\(\s*<literal>(?:\.\w+\(\))?\s*\)",
        token: is_generated,
        ..ANYWHERE
    },
    // A name and a value as the two arguments of a call.
    Form {
        before: r"\( ?<quote>[\w:.-]+",
        after: r"<quote>,\s*(?:default=)?<literal> ?\)",
        token: is_generated,
        ..ANYWHERE
    },
    // SQL, `#define` and Gradle need no sign.
    Form { after: r"[ \t]+<literal>", token: is_generated, ..ANYWHERE },
    // An option on a command line, or in a list of arguments.
    Form {
        kind: IN_COMMAND,
        before: r#"(?:^|[\s"'])--?[\w.-]+"#,
        after: r"(?:[ \t]+(<bare>)|<quote>, ?(?:<literal>|<quote>(<bare>)))",
        ..UNQUOTED
    },
    // A line of `redis.conf` or `.netrc`, or a command that sets an option.
    Form {
        before: r"(?:^[ \t]*|\b(?:set|setx|setenv|login \S+) )[\w.-]+",
        after: r#"[ \t]+([^\s"',;]{8,})[ \t]*\r?$"#,
        token: is_generated,
        ..UNQUOTED
    },
];

static PATTERNS: LazyLock<Vec<(Option<Regex>, Regex)>> = LazyLock::new(|| {
    let patterns = |form: &Form| {
        let before = (!form.before.is_empty()).then(|| compile(&format!(r"{}\z", form.before)));
        (before, compile(&format!(r"\A{}", form.after)))
    };
    FORMS.iter().map(patterns).collect()
});

fn ends_with(head: &[u8], end: &Regex) -> bool {
    end.is_match_at(head, head.len().saturating_sub(BEFORE_BYTES))
}

/// Where each name of a secret ends, and whether it is that of a password.
fn names(bytes: &[u8]) -> Vec<(usize, bool)> {
    let names = LAST_WORDS.iter().flat_map(|words| words.find_iter(bytes)).filter_map(|word| {
        let head = &bytes[..word.end()];
        let is_chosen = ends_with(head, &PASSWORD_NAME);
        (is_chosen || (ends_with(head, &TOKEN_NAME) && !ends_with(head, &HARMLESS_NAME)))
            .then_some((word.end(), is_chosen))
    });
    let mut names = Vec::from_iter(names);
    names.sort_unstable();
    names
}

pub(super) fn find(text: &str, found: &mut Found) {
    let bytes = text.as_bytes();
    let names = names(bytes);
    // No form finds a secret twice, however many names that secret holds.
    let mut found_up_to = [0; FORMS.len()];
    for (number, &(start, is_chosen)) in names.iter().enumerate() {
        let limit = names.get(number + AFTER_NAMES).map_or(bytes.len(), |(end, _)| *end);
        let (head, rest) = (&bytes[..start], &bytes[start..limit]);
        for ((form, (before, after)), done) in FORMS.iter().zip(&*PATTERNS).zip(&mut found_up_to) {
            // `before` reads a few bytes, while `after` may read on to the end of the text.
            if start > *done
                && before.as_ref().is_none_or(|before| ends_with(head, before))
                && after.is_match(rest)
                && let Some(value) = after.captures(rest).and_then(|groups| value_of(&groups))
            {
                let mut place = start + value.start()..start + value.end();
                let check = if is_chosen { form.password } else { form.token };
                // Code writes `ERR_WRONG_PASSWORD = 10020031`, and a password in quotes.
                let may_be_number = is_chosen && !bytes[..place.start].ends_with(b"= ");
                let is_secret = |value| check(value) || (may_be_number && is_chosen_number(value));
                if text.get(place.clone()).is_some_and(is_secret) {
                    // The limit must not leave the tail of a secret in view.
                    if place.end == limit {
                        let tail = bytes[limit..].iter().take_while(|it| !it.is_ascii_whitespace());
                        place.end += tail.count();
                    }
                    *done = place.end;
                    found.push((form.kind, place));
                }
            }
        }
    }
}
