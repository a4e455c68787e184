use std::{fs, sync::Arc};

use proptest::prelude::*;

use super::{CANARY, Project, find, ranges};
use crate::{Index, Workspace};

/// The last run of lines that is shown.
fn best(workspace: &Workspace, query: &str) -> (u32, u32) {
    let reading = find(workspace, query);
    let last = reading.read.last().unwrap_or_else(|| panic!("{query}: {}", reading.text));
    (last.start_line, last.end_line)
}

#[test]
fn a_definition_is_shown_whole_in_each_language() {
    let sources = [
        (
            "a.py",
            "class A:\n    def one(self):\n        pass\n\n    def two(self):\n        pass\n\n    @cached\n    def three(\n        self,\n    ):\n        \"\"\"Like this:\n\ndef example():\n        \"\"\"\n\n        return refund\n",
            8,
        ),
        (
            "a.rs",
            "fn one() {}\n\nfn two() {}\n\n/// Doc.\n#[inline]\npub(crate) async fn three<T>() -> u8\nwhere\n    T: Send,\n{\n    refund\n}\n",
            5,
        ),
        (
            "a.go",
            "func one() {\n}\n\nfunc two() {\n}\n\n// Doc.\nfunc (a *A) Three() int {\n\tif a.b {\n\t}\n\treturn refund\n}\n",
            7,
        ),
        (
            "A.java",
            "public class A {\n  void one() {\n  }\n\n  void two() {\n  }\n\n  /**\n   * Doc.\n   */\n  @Override\n  public <T> List<T> three(int a)\n      throws E {\n    call(a);\n    return refund;\n  }\n",
            8,
        ),
        (
            "A.cs",
            "class A\n{\n    void One()\n    {\n    }\n\n    void Two()\n    {\n    }\n\n    [Fact]\n    public async Task<T> Three<T>(int a)\n    {\n        return refund;\n    }\n",
            11,
        ),
        (
            "a.c",
            "int one(void) {\n}\n\nint two(void) {\n}\n\nstatic struct order* three(int a,\n                           int b) {\n  goto out;\nout:\n  return refund;\n}\n",
            7,
        ),
        (
            "a.ts",
            "function one() {}\n\nfunction two() {}\n\nexport const three = async (a: number) => {\n  const b = 1;\n  return refund;\n};\n",
            5,
        ),
        (
            "a.js",
            "class A {\n  one() {\n  }\n\n  two() {\n  }\n\n  async three(a) {\n    for (const b of a) {\n    }\n    return refund;\n  }\n",
            8,
        ),
        (
            "a.rb",
            "module A\n  def one\n  end\n\n  def two\n  end\n\n  # Doc.\n  def self.three\n    refund\n  end\n",
            8,
        ),
        ("a.md", "# One\n\n## Two\n\n## Three\n\n```sh\n# not a title\n```\n\nA refund.\n", 5),
    ];
    for (name, text, start) in sources {
        let project = Project::new();
        let workspace = project.write(name, text).open();
        assert_eq!(best(&workspace, "refund"), (start, text.lines().count() as u32), "{name}");
    }
}

#[test]
fn a_part_of_a_long_method_comes_with_its_name_and_its_class() {
    let project = Project::new();
    let steps = |count| "        step = compute_the_next(step)\n".repeat(count);
    let text = format!(
        "class Orders:\n    def close(self):\n{}        refund()\n{}",
        steps(3000),
        steps(3000)
    );
    let reading = find(&project.write("a.py", text).open(), "refund");
    assert!(
        reading.text.starts_with("== a.py\n1: class Orders:\n2: \tdef close(self):\n"),
        "{}",
        reading.text
    );
    assert!(reading.text.contains("3003: \t\trefund()\n"), "{}", reading.text);
    // A quote has the file's own indentation.
    assert!(reading.lines.iter().any(|line| line.text == "        refund()"));
}

#[test]
fn a_name_is_found_however_the_asker_spells_it() {
    let project = Project::new();
    project
        .write("a.py", "def load_cfg():\n    pass\n")
        .write("b.py", "class HTTPRetryPolicy:\n    pass\n");
    project.write("c.py", "def testserver():\n    pass\n").write("d.py", "STATUS = 429\n");
    project.write("e.md", "Donne\u{301}es\n").write("f.md", "환불은 7일\n");
    let workspace = project.open();
    for (query, path) in [
        ("loading configurations", "a.py"),
        ("retries policies", "b.py"),
        ("http_retry_policy", "b.py"),
        ("httpretrypolicy", "b.py"),
        ("ＨＴＴＰ是怎么重试的", "b.py"),
        ("the test server", "c.py"),
        ("429?", "d.py"),
        ("DONNÉES", "e.md"),
        ("환불", "f.md"),
    ] {
        let reading = find(&workspace, query);
        assert_eq!(Vec::from_iter(reading.read.iter().map(|it| &it.path)), [path], "{query}");
    }
}

#[test]
fn what_the_best_definition_calls_is_shown_with_it() {
    let project = Project::new();
    let text = "def clamp(n):\n    return min(n, 200)\n\ndef other():\n    pass\n\ndef page_size(n):\n    return clamp(n)\n";
    let reading = find(&project.write("a.py", text).open(), "page size");
    assert_eq!(ranges(&reading), [("a.py", 1, 2), ("a.py", 7, 8)]);
}

#[test]
fn a_key_late_in_a_line_of_json_is_shown() {
    let project = Project::new();
    let fields =
        String::from_iter((0..3000).map(|number| format!("\"field{number}\": {number}, ")));
    project.write("openapi.json", format!("{{{fields}\"refundWindowDays\": 6653}}"));
    let text = find(&project.open(), "refund window").text;
    assert!(text.contains("\"refundWindowDays\": 6653") && text.len() < 1000, "{text}");
}

#[test]
fn a_rare_identifier_is_found_among_files_that_fit_the_other_words_better() {
    let project = Project::new();
    for number in 0..300 {
        let text = "def retry_order_payment(client):\n    return client.retry(order, payment)\n";
        project.write(&format!("order/payment_retry_{number}.py"), text);
    }
    let filler = "value = compute(value)\n".repeat(2000);
    project.write("vendor/x.py", format!("{filler}use(ZQ_GRACE)\n{filler}"));
    let text =
        find(&project.open(), "How does a client retry an order's payment with zqGrace?").text;
    assert!(text.contains("use(ZQ_GRACE)"), "{text}");
}

#[test]
fn the_index_follows_the_files_and_the_rules() {
    let (project, index) = (Project::new(), Arc::new(Index::default()));
    let found = |query| {
        let reading = find(&project.open().with_index(index.clone()), query);
        Vec::from_iter(reading.read.into_iter().map(|file| file.path))
    };
    project.write("src/a.py", "apple = 1\n");
    // Only a file that has been left alone for a moment is taken from the index.
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(found("apple"), ["src/a.py"]);

    let file = fs::File::options().write(true).open(project.root.join("src/a.py")).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    project.write("src/a.py", "lemon = 1\n");
    if cfg!(unix) {
        file.set_modified(modified).unwrap();
    }
    assert_eq!((found("apple"), found("lemon")), (vec![], vec!["src/a.py".to_owned()]));

    fs::rename(project.root.join("src"), project.root.join("lib")).unwrap();
    assert_eq!(found("lemon"), ["lib/a.py"]);
    project.write(".c2cignore", "lib/\n");
    assert_eq!(found("lemon lib"), [""; 0]);
    project.write(".c2cignore", "");
    assert_eq!(found("lemon"), ["lib/a.py"]);
    fs::remove_file(project.root.join("lib/a.py")).unwrap();
    assert_eq!(found("lemon"), [""; 0]);
}

#[test]
fn a_hidden_file_leaves_no_trace_in_the_ranking() {
    let rankings = [CANARY, "page size refund"].map(|hidden| {
        let (project, index) = (Project::new(), Arc::new(Index::default()));
        project
            .write("a.py", "page = 1\n")
            .write("b.py", "refund = 1\n")
            .write("c.py", "size = 1\n");
        for number in 0..5 {
            project.write(&format!("private/{number}.py"), hidden);
        }
        find(&project.open().with_index(index.clone()), "page");
        let workspace = project.open_at("", &["private"]).with_index(index);
        workspace.briefing("canary refund size page", &[], usize::MAX)
    });
    assert_eq!(rankings[0], rankings[1]);
    assert_eq!(rankings[0].read.len(), 3);
}

#[test]
fn one_colleagues_file_is_not_ranked_for_another() {
    let (project, index) = (Project::new(), Arc::new(Index::default()));
    project.write("../files/li.log", format!("refund {CANARY}")).write("../files/wu.log", "refund");
    let received = |name: &str| {
        let workspace = project.open().with_index(index.clone());
        find(
            &workspace.with_received(&project.root.join("../files"), vec![name.to_owned()]),
            "refund",
        )
    };
    assert_eq!(ranges(&received("li.log")), [("@received/li.log", 1, 1)]);
    assert_eq!(ranges(&received("wu.log")), [("@received/wu.log", 1, 1)]);
}

#[test]
fn a_file_that_the_host_excludes_is_not_shown_and_lifts_nothing() {
    let project = Project::new();
    project.write("secret.py", format!("def refund():\n    return helper('{CANARY}')\n"));
    project.write("open.py", "refund = 1\n\ndef other():\n    pass\n\ndef helper():\n    pass\n");
    let workspace = project.open().with_veto(|path| path.ends_with("secret.py"));
    assert_eq!(ranges(&find(&workspace, "refund")), [("open.py", 1, 1)]);
}

#[test]
fn a_host_that_has_used_up_its_time_is_asked_no_more() {
    let project = Project::new();
    let workspace = project.write("a.py", "").write("b.py", "").open().with_veto(|_| false);
    let (top, late) = (&workspace.tops()[0], Some(crate::Deadline::after(Default::default())));
    assert!(!workspace.is_vetoed(top, "a.py"));
    assert_eq!(["a.py", "b.py"].map(|name| workspace.is_vetoed_by(top, name, late)), [false, true]);
    assert!(!workspace.is_vetoed(top, "b.py"));
}

#[test]
fn unsaved_edits_are_ranked_in_place_of_the_file() {
    let (project, index) = (Project::new(), Arc::new(Index::default()));
    let open = || project.open().with_index(index.clone());
    project.write("a.py", "apple = 1\n");
    let edited = open().with_unsaved(vec![(project.root.join("a.py"), "lemon = 2\n".to_owned())]);
    assert!(
        find(&edited, "lemon").text.starts_with("== a.py (with unsaved edits)\n1: lemon = 2\n")
    );
    assert_eq!(find(&edited, "apple").read, []);
    assert_eq!(ranges(&find(&open(), "apple")), [("a.py", 1, 1)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: prop::test_runner::RngSeed::Fixed(18),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_shown_by_its_true_line_numbers(
        pieces in prop::collection::vec(
            "(def |class |fn |impl<|func \\(|case class |pub\\(|#define |# |```|\"\"\"|struct |    |\t|\n|\n|\n\n|\\(|\\)|<|>|\\{|= |::|é|页|\u{3000}|aB|HTTPs|_|9|refund)",
            0..600,
        ),
        name in "a\\.(py|java|md|txt)",
        tokens in 60..3000_usize,
    ) {
        let (project, text) = (Project::new(), pieces.concat());
        let query = format!("refund {}", pieces[..pieces.len().min(20)].concat());
        let reading = project.write(&name, &text).open().briefing(&query, &[], tokens);
        for line in reading.lines.iter().filter(|line| !line.text.contains("[line cut]")) {
            let real = text.lines().nth(line.number as usize - 1).unwrap();
            prop_assert_eq!(line.text.trim(), real.trim());
            prop_assert!(reading.text.contains(real.trim()));
        }
    }
}

#[test]
fn a_long_run_of_blank_lines_is_not_recorded_as_shown() {
    let project = Project::new();
    let gap = "\n".repeat(50_000);
    project.write("a.py", format!("def refund(): pass{gap}def refund_all(): pass\n"));
    let reading = find(&project.open(), "refund");
    assert_eq!(reading.lines.len(), 2, "{}", reading.text);
}
