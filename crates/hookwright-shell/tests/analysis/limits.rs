//! Lines built to exhaust time, memory or the stack. Test threads have 2 MB of stack.

use crate::support::{read, stubs_listed};

/// `K1`, which each line ends in or wraps, is listed or is in the text that is reported as unread.
fn assert_not_hidden(line: &str) {
    let analysis = read(line);
    let is_reported = analysis.gaps.iter().any(|gap| gap.text.contains("K1"));
    let start = &line[..line.floor_char_boundary(60)];
    assert!(is_reported || stubs_listed(&analysis).contains("K1"), "{start}");
}

#[test]
fn deep_nesting_hides_nothing() {
    let pairs = [
        ("echo $(", ")"),
        ("echo \"$(", ")\""),
        ("cat <(", ")"),
        ("( ", " )"),
        ("{ ", "; }"),
        ("if a; then ", "; fi"),
        ("while a; do ", "; done"),
        ("case a in a) ", ";; esac"),
        ("a=($(", "))"),
        ("echo ${a:-$(", ")}"),
        ("echo $(($(", ")))"),
        ("[[ $(", ") ]]"),
        ("cat <<E\n$(", "\n)\nE\n"),
        ("eval ", ""),
        ("sudo ", ""),
        ("xargs ", ""),
        ("find . -maxdepth 0 -exec ", ""),
        ("! time ", ""),
    ];
    for (open, close) in pairs {
        for depth in [15, 23, 46, 20_000] {
            assert_not_hidden(&format!("{}K1{}", open.repeat(depth), close.repeat(depth)));
        }
    }
}

#[test]
fn recursion_hides_nothing() {
    let deep = |inner: &str| format!("{}{inner}{}", "echo \"$(".repeat(45), ")\"".repeat(45));
    let python = format!("{}os.system('python3 s'){}", "f(".repeat(20), ")".repeat(20));
    let sum = format!("{}1{}", "(".repeat(49), ")".repeat(49));
    for line in [
        "f() { f | f & }; f".to_owned(),
        "f() [[ $(f) ]]; f".into(),
        "echo 'sh s; sh s' > s; sh s".into(),
        "trap 'trap : EXIT; eval \"$t\"' INT; t='(trap \"$t\" EXIT)'; eval \"$t\"".into(),
        "git -c alias.a=b -c alias.b=a a".into(),
        "shopt -s expand_aliases; alias a='b; b' b='a; a'\na".into(),
        format!("f() {{ eval 'false && {}'; : $(({sum})); f; }}; f", deep(":")),
        format!("echo \"{python}\" > s; python3 s"),
        format!("find . {} -delete", "\\( ".repeat(20_000)),
        format!("ls {} | xargs rm", "| sort ".repeat(2000)),
    ] {
        assert_not_hidden(&format!("{line}; K1"));
    }
}

#[test]
fn long_lists_hide_nothing() {
    for item in ["a; ", "a && ", "a | ", "a &", "a\n", "v=$v$v. ", "cd a; ", "a <<E\nE\n", "`(`;"] {
        assert_not_hidden(&format!("{}K1", item.repeat(50_000)));
    }
    let exports: String = (0..5000).map(|number| format!("export v{number}=1; ")).collect();
    assert_not_hidden(&format!("{exports}K1"));
    let variables: String = (0..5000).map(|number| format!("v{number}=1 ")).collect();
    assert_not_hidden(&format!("{variables}; {}K1", "a | ".repeat(50_000)));
    assert_not_hidden(&format!("{variables}; case $u in {}esac; K1", "a) b;& ".repeat(30_000)));
    assert_not_hidden(&format!("{}\nK1 #{}", "((a #(((\n) );".repeat(30_000), ") ".repeat(90_000)));
}

#[test]
fn blow_ups_hide_nothing() {
    let (many, long) = ("for i in {1..9999}; do", "a".repeat(250));
    for line in [
        format!("echo {}", "{a,b}".repeat(60)),
        format!("echo {}", "{".repeat(100_000)),
        format!("echo {}a{}", "{a,".repeat(1000), "}".repeat(1000)),
        format!("echo {}", "{1..9999} ".repeat(50_000)),
        "echo {1..999999999}".into(),
        format!("ls {}", "*/../".repeat(30)),
        format!("ls {}b", "*a".repeat(2000)),
        format!("v=ab; {}", "v=$v$v; ".repeat(60)),
        format!("a=(a b); {}:", "a=(${a[@]} ${a[@]}); ".repeat(60)),
        format!("echo a > f; {}:", "cat f f > g; cat g g > f; ".repeat(60)),
        format!("{many} {many} {many} :; done; done; done"),
        format!("v={long}; {many} : ${{v//*b/c}}; done"),
        format!("{many} eval 'false && {{ {} }}'; done", "a;".repeat(50_000)),
        format!("IFS={0}; read a b <<< {1}", "b".repeat(500_000), "a".repeat(500_000)),
        format!("v={}; [[ $v == *${{v}}b ]]", "a".repeat(500_000)),
        format!("tar -c {}", "-v a ".repeat(50_000)),
        format!("git {} status", "-C a ".repeat(50_000)),
        format!("{many} rg -{}; done", "x".repeat(1 << 20)),
        format!(
            "echo {} | grep {} | xargs rm",
            "a".repeat(900_000),
            format!("-e {long}b ").repeat(60)
        ),
    ] {
        assert_not_hidden(&format!("{}; K1", line.trim_end_matches("; ")));
    }
}

#[test]
fn a_megabyte_of_text_is_read_in_full() {
    let text = "It's N1 (or `N2`), \"$(N3)\".\n".repeat(40_000);
    let plain = "word ".repeat(220_000);
    for line in [
        format!("cat > f <<'EOF'\n{text}EOF\nK1"),
        format!("git commit -m \"$(cat <<'EOF'\n{text}EOF\n)\"; K1"),
        format!("cat <<EOF | tee f\n{plain}$HOME\nEOF\nK1"),
        format!("python3 - <<'EOF'\nopen('f', 'w').write('''{text}''')\nEOF\nK1"),
        format!("sudo K1 '{plain}' \"{plain}\" {}", "a".repeat(1 << 20)),
        format!("# {plain}\nK1"),
    ] {
        let analysis = read(&line);
        assert!(analysis.gaps.is_empty(), "{}", &line[..30]);
        assert_eq!(stubs_listed(&analysis), ["K1".to_owned()].into(), "{}", &line[..30]);
    }
}

#[test]
fn what_stands_before_a_syntax_error_is_listed_and_the_rest_is_reported() {
    for rest in ["if (", "echo 'open", "echo $(", "fi; K2", "a && && K2", "echo \"${"] {
        let analysis = read(&format!("K1\n{rest}"));
        assert_eq!(stubs_listed(&analysis), ["K1".to_owned()].into(), "{rest}");
        let gaps: Vec<_> = analysis.gaps.iter().map(|gap| (&*gap.reason, &*gap.text)).collect();
        assert_eq!(gaps, [("it has a syntax error", rest)]);
    }
}
