//! The ways in which languages and tools write a secret, and what only looks like them.

use serde_json::json;

use super::{HEX, assert_covered, from, random};
use crate::{SecretKind, credentials, scan};

const ASSIGNED: SecretKind = SecretKind::Assignment;
const IN_COMMAND: SecretKind = SecretKind::InCommand;

/// Forms by kind. `§` stands for the secret.
const PASSWORDS: &[(SecretKind, &[&str])] = &[
    (
        ASSIGNED,
        &[
            "<server><id>a</id><password>§</password></server>",
            "<wsse:Password Type=\"text\">§</wsse:Password>",
            "<db.password><![CDATA[§]]></db.password>",
            "<Password>\n  §\n</Password>",
            "<Resource username=\"app\" password=\"§\"/>",
            "<add key=\"DbPassword\" value=\"§\" />",
            "<property name=\"password\"\n  value=\"§\"/>",
            "<property name=\"hibernate.connection.password\">§</property>",
            "<name>fs.password</name>\n<value>§</value>",
            "<key>Password</key>\n<string>§</string>",
            "<db>Server=a;Uid=app;Pwd=§</db>",
            "- name: DB_PASSWORD\n  value: §\n",
            "- name: \"DB_PASSWORD\"\r\n  value: '§'\r\n",
            "{\"name\":\"DB_PASSWORD\",\"value\":\"§\"}",
            "{\"ParameterKey\": \"DbPassword\",\n \"ParameterValue\": \"§\"}",
            "variable \"db_password\" {\n  type = string\n  default = \"§\"\n}",
            "db_password: Optional[str] = \"§\"",
            "const PASSWORD: &'static str = \"§\";",
            "let password = String::from(\"§\");",
            "var dbPassword string = \"§\"",
            "char password[32] = \"§\";",
            "Dim password As String = \"§\"",
            "public string Password { get; set; } = @\"§\";",
            "DECLARE @password NVARCHAR(50) = N'§'",
            "static final String DB_PASSWORD =\n    \"§\";",
            "const options = {\n  password:\n    \"§\",\n};",
            "DB_PASSWORD = (\r\n    \"§\"\r\n)",
            "db:\n  password: >-\n    §\n  port: 1",
            "#define WIFI_PASSWORD \"§\"",
            "$config['password'] = '§';",
            "auth: { user: 'app', pass: '§' }",
            "DB_PASSWORD_PROD=§",
            "source.setPassword(\"§\");",
            "builder.user(\"app\").password(\"§\".toCharArray()).build()",
            "properties.put(\"password\", \"§\");",
            "define( 'DB_PASSWORD', '§' );",
            "os.getenv(\"DB_PASSWORD\", \"§\")",
            "process.env.DB_PASSWORD || '§'",
            "url: ${DB_PASSWORD:-§}",
            "spring:\n  password: §\n",
            "用 password=§，再试一次",
            "CREATE ROLE app WITH LOGIN PASSWORD '§';",
            "FROM scratch\nENV DB_PASSWORD §\n",
            "requirepass §\n",
            "machine a.test login app password §\n",
        ],
    ),
    (
        SecretKind::InConnectionString,
        &[
            "sql.Open(\"mysql\", \"orders:§@tcp(db:3306)/orders\")",
            "dsn: app:§@unix(/run/db.sock)/a",
            "jdbc:oracle:thin:scott/§@db:1521:orders",
            "sqlplus -s scott/§@orders",
        ],
    ),
    (
        IN_COMMAND,
        &[
            "CREATE USER 'app'@'%' IDENTIFIED BY '§';",
            "alter user app identified with caching_sha2_password by '§';",
            "CREATE USER app IDENTIFIED BY §;",
            "mysqldump -h db -u root -p§ orders",
            "curl -s https://a.test \\\n  -u app:§ -o out",
            "sshpass -p '§' ssh db",
            "docker login -u app -p § registry.test",
            "redis-cli -h cache -a § ping",
            "sqlcmd -S db -U sa -P \"§\"",
            "ConvertTo-SecureString '§' -AsPlainText",
            "deploy --db-password § --force",
            "keytool -list -storepass § -v",
            "args: [\"--password\", \"§\"]",
            "DriverManager.getConnection(url, \"app\", \"§\")",
            "requests.get(url, auth=(\"app\", \"§\"))",
        ],
    ),
];

const TOKENS: &[(SecretKind, &[&str])] = &[
    (
        ASSIGNED,
        &[
            "<apiKey>§</apiKey>",
            "<string name=\"maps_api_key\">§</string>",
            "client.setAccessToken(\"§\")",
            "const apiKey = `§`;",
            "  clientSecret:\n    '§',",
            "SECRET_KEY = (\n    \"§\"\n)",
            "api_key: |\n  §\n",
            "curl -H \"X-Api-Key: §\" https://a.test",
            "Ocp-Apim-Subscription-Key: §\n",
            "aws configure set aws_secret_access_key §\n",
            "GET /orders?page_token=CiAKGjBpNDd2Nmp2&access_token=§&a=b",
            "STATUS_PAGE_TOKEN=§",
            "SYNC_TOKEN=§",
            "RESTART_TOKEN=§",
            "KICKSTART_TOKEN=§",
            "QUICK_START_TOKEN=§",
            "VNEXT_TOKEN=§",
            "kickStartToken = \"§\"",
            "git-sync-token: §\n",
        ],
    ),
    (IN_COMMAND, &["kubeadm join --token § db:6443"]),
    (
        SecretKind::InHeader,
        &[
            "Authorization: Token §",
            "headers[\"Authorization\"] = \"§\"",
            "Cookie: theme=dark; JSESSIONID=§; a=b",
        ],
    ),
    (
        SecretKind::SignedUrl,
        &[
            "https://a.test/b?X-Amz-Expires=60&X-Amz-Signature=§",
            "https://a.test/b?sv=2024-11-04&amp;sig=§&amp;sp=r",
            "https://a.test/b?Expires=1\\u0026Signature=§",
        ],
    ),
    (
        SecretKind::Webhook,
        &[
            "https://discord.com/api/webhooks/1234/§",
            "https://a.webhook.office.com/webhookb2/§",
            "https://open.feishu.cn/open-apis/bot/v2/hook/§",
            "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=§",
        ],
    ),
];

fn forms(
    table: &'static [(SecretKind, &[&str])],
) -> impl Iterator<Item = (SecretKind, &'static str)> {
    table.iter().flat_map(|(kind, forms)| forms.iter().map(move |form| (*kind, *form)))
}

#[test]
fn a_password_is_covered_in_every_form() {
    let chosen = [["Winter", "2031"].concat(), ["tr0mb", "one!Fish"].concat(), random(16)];
    for (kind, form) in forms(PASSWORDS) {
        for secret in &chosen {
            assert_covered(kind, &form.replace('§', secret), secret);
        }
    }
}

#[test]
fn a_password_of_digits_is_covered_and_a_sample_or_a_limit_passes() {
    let secret = ["8392", "0174"].concat();
    for form in ["password: \"§\"", "spring:\n  password: §\n", "<password>§</password>"] {
        assert_covered(ASSIGNED, &form.replace('§', &secret), &secret);
        for harmless in ["12345678", "987654321", "11111111", "10000000"] {
            assert_eq!(scan(&form.replace('§', harmless)), None, "{form}");
        }
    }
    assert_eq!(scan(&format!("token = \"{secret}\"")), None);
    assert_eq!(scan(&format!("ERR_WRONG_PASSWORD = {secret}\n")), None);
}

#[test]
fn a_password_with_an_accent_is_covered_and_a_translation_passes() {
    let secret = ["Früh", "ling2031"].concat();
    for form in ["password = \"§\"", "<password>§</password>", "run --password=§ now"] {
        assert_covered(ASSIGNED, &form.replace('§', &secret), &secret);
        assert_eq!(scan(&form.replace('§', "请输入6位PIN密码")), None, "{form}");
    }
}

#[test]
fn a_token_is_covered_in_every_form() {
    for (kind, form) in forms(TOKENS) {
        for secret in [random(40), from(HEX, 32, 1)] {
            assert_covered(kind, &form.replace('§', &secret), &secret);
        }
    }
}

#[test]
fn a_secret_is_covered_inside_json_and_inside_json_in_json() {
    let secret = random(24);
    let forms = [
        "db_password = \"§\"\n",
        "{\"user\":\"app\",\"password\":\"§\"}",
        "%env API_KEY=§\nprint(1)",
        "user: app\npassword: §\nport: 1",
        "- name: DB_PASSWORD\n  value: §\n",
        "<password>§</password>",
        "source.setPassword(\"§\")",
        "{\"Authorization\": \"Basic §\"}",
        "cd\nmysql -p§\nls",
    ];
    for form in forms {
        let once = json!({ "source": [form.replace('§', &secret)] }).to_string();
        let twice = json!({ "log": once }).to_string();
        for text in [once, twice] {
            let covered: Vec<_> = credentials(&text).into_iter().map(|at| &text[at]).collect();
            assert_eq!(covered, [&secret], "{text}");
        }
    }
}

#[test]
fn a_login_in_base64_is_told_from_other_base64() {
    let encoded = |text: String| data_encoding::BASE64.encode(text.as_bytes());
    let login = encoded(format!("app:{}", random(12)));
    assert_covered(SecretKind::InHeader, &format!("{{\"auth\": \"{login}\"}}"), &login);
    assert_eq!(scan(&format!("{{\"auth\": \"{}\"}}", encoded(random(16)))), None);
}

#[test]
fn references_and_placeholders_pass_in_every_form() {
    let values = [
        "${DB_PASSWORD}",
        "$DB2_PASSWORD",
        "$(cat_v2)",
        "{{db2_password}}",
        "%DB2_PASSWORD%",
        "#{db2Password}",
        "@db2.password@",
        "__DB2_PASSWORD__",
        "settings.db2_password",
        "your-password-1",
        "********",
        "password123",
    ];
    for (_, form) in forms(PASSWORDS).chain(forms(TOKENS)) {
        for value in values {
            let text = form.replace('§', value);
            assert_eq!(scan(&text), None, "{text}");
        }
    }
}

#[test]
fn tokens_that_open_nothing_pass() {
    let forms = [
        "{\"items\": [], \"nextPageToken\": \"§\"}",
        "GET /orders?pageSize=200&page_token=§",
        "GET /users?$skiptoken=§",
        "<NextContinuationToken>§</NextContinuationToken>",
        "NextToken: §",
        "PAGE_TOKEN=§",
        "START_TOKEN=§",
        "ORDERS_NEXT_TOKEN=§",
        "{\"newStartPageToken\": \"§\", \"ordersNextToken\": \"§\"}",
        "request.setPageToken(\"§\")",
        "list --page-token § --starting-token §",
        "https://a.test/graph/badge.svg?token=§",
        "{\"syncToken\": \"§\"}",
        "System.Data, Culture=neutral, PublicKeyToken=§",
        "<assemblyIdentity publicKeyToken=\"§\" />",
    ];
    for form in forms {
        let text = form.replace('§', &random(24));
        assert_eq!(scan(&text), None, "{text}");
    }
}

#[test]
fn code_and_prose_about_secrets_pass() {
    let texts = [
        "vault.getSecret(\"orders-db-2031\")",
        "<string name=\"password\">Passwort</string>",
        "<password>{0}</password>",
        "<input name=\"password\" value=\"\">",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: orders-db-2031",
        "- name: DB_PASSWORD\n- name: HOST\n  value: orders-db-2031",
        "password: Uint8Array",
        "t.EndToken=t.createMessageReader=t.NullLogger=void 0",
        "columns identified by \"aOrderBy\"",
        "secret: this.#secret",
        "token = \"9cbaf023786cd7...\"",
        "token = \"expired-session-2\"",
        "accessKey = \"endpoint.%s.access\"",
        "'APP_KEY='.$cipher->encrypt2('a')",
        "header(\"Authorization\", getBasicAuthForAdmin())",
        r#"let secret = b"\x9b\xbe\x43\x6b";"#,
        "unexpected token 'utf8mb4_bin'",
        "docker login --password-stdin registry2.test",
        "mysql -u root -p orders2031",
        "mysql --port=33060 | tar -pxzvf2031a",
        "docker run --name mysql -p3306:3306 mysql:8",
        "PWD=/tmp/a8Fx2kQ9zL",
        "bypass = \"level2cache\"",
        "a user is identified by sha256sum",
    ];
    for text in texts {
        assert_eq!(scan(text), None, "{text}");
    }
}

#[test]
fn a_form_is_not_followed_past_many_other_names() {
    let secret = random(16);
    let variable = |names| {
        let description = "password ".repeat(names);
        format!(
            "variable \"pwd\" {{\n description = \"{description}.\"\n default = \"{secret}\"\n}}"
        )
    };
    assert_covered(ASSIGNED, &variable(5), &secret);
    assert_eq!(scan(&variable(50)), None);
}

#[test]
fn a_long_value_is_covered_whole() {
    let secret = random(10_000);
    assert_covered(ASSIGNED, &format!("token = \"{secret}\""), &secret);
    let secret = format!("{}{}.z", random(16), ".pwd".repeat(50));
    assert_covered(ASSIGNED, &format!("run --password={secret} now"), &secret);
}

#[test]
fn a_harmless_value_does_not_hide_a_name_inside_it() {
    let secret = random(24);
    assert_covered(ASSIGNED, &format!("run -o password=${{PASS}},token={secret}"), &secret);
}

#[test]
fn a_rejected_match_does_not_hide_a_real_one() {
    let secret = ["Winter", "2031"].concat();
    for form in [
        "docker exec app_mysql_1 mysql -u root -p§",
        "docker exec my_redis-cli redis-cli -a §",
        "time_curl -s curl -u app:§",
        "curl -u app:$APP_PASSWORD --proxy-user me:§ https://a.test",
    ] {
        assert_covered(IN_COMMAND, &form.replace('§', &secret), &secret);
    }
    let key = format!("sk-{}", random(40));
    for before in ["task-", "sk-example-"] {
        assert_covered(SecretKind::ModelProvider, &format!("{before}{key}"), &key);
    }
}

#[test]
fn every_secret_of_a_command_or_a_header_is_covered() {
    let secret = random(24);
    for form in [
        "curl -u app:§ --proxy-user me:§ https://a.test",
        "Cookie: JSESSIONID=§; connect.sid=§",
        "cookie: sid=§;theme=dark;session=§",
    ] {
        let text = form.replace('§', &secret);
        let covered: Vec<_> = credentials(&text).into_iter().map(|at| &text[at]).collect();
        assert_eq!(covered, [&secret; 2], "{text}");
    }
    let signed = format!("s:{secret}.{secret}!17");
    assert_covered(SecretKind::InHeader, &format!("Cookie: sid={signed}; a=b"), &signed);
}

#[test]
fn a_password_with_a_colon_is_covered_in_a_connection_string() {
    let secret = format!("{}:{}", random(8), random(7));
    for form in ["app:§@tcp(db)", "dsn: app:§@unix(/run/db.sock)/a"] {
        assert_covered(SecretKind::InConnectionString, &form.replace('§', &secret), &secret);
    }
    assert_eq!(scan("${DB_USER:-orders}:$DB_PASSWORD@tcp(db)"), None);
}

#[test]
fn a_quoted_password_is_covered_whatever_signs_it_holds() {
    let forms = [
        "mysql -p'§' orders",
        "sshpass -p '§' ssh db",
        "curl -u 'app:§' https://a.test",
        "curl -u app:'§' https://a.test",
        "redis-cli -a '§' ping",
        "sqlcmd -P '§'",
        "args: ['--password', '§']",
        "password = '§'",
        "source.setPassword('§')",
        "CREATE USER app IDENTIFIED BY '§';",
        "ENV DB_PASSWORD '§'",
        "DB_PASSWORD='§'",
    ];
    for (quote, other) in [("'", "\""), ("\"", "'")] {
        for sign in ["&", ";", "`", "|", other] {
            for (form, head) in forms.iter().flat_map(|form| [(form, 3), (form, 9)]) {
                let secret = format!("{}{sign}{}", random(head), random(12));
                let text = form.replace('\'', quote).replace('§', &secret);
                let covered: Vec<_> = credentials(&text).into_iter().map(|at| &text[at]).collect();
                assert_eq!(covered, [&secret], "{text}");
            }
        }
    }
    for secret in [format!("{} a b c d e f", random(12)), format!("{0}\\\"{0}", random(9))] {
        assert_covered(IN_COMMAND, &format!("sshpass -p \"{secret}\" ssh db"), &secret);
    }
    let secret = format!("{}&{}", random(3), random(12));
    let text = json!({ "run": format!("sqlcmd -P \"{secret}\"") }).to_string();
    assert_covered(IN_COMMAND, &text, &secret);
}

#[test]
fn a_variable_is_covered_with_the_signs_that_no_shell_reads() {
    let forms = ["ENV DB_PASSWORD §\n", "run -e 'DB_PASSWORD=§' db", "env:\n  - DB_PASSWORD=§\n"];
    for form in forms {
        for (head, sign) in [(3, '&'), (9, '&'), (9, ';'), (9, '`')] {
            let secret = format!("{}{sign}{}", random(head), random(12));
            assert_covered(ASSIGNED, &form.replace('§', &secret), &secret);
        }
    }
}
