use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const MIXED: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const HEX: &str = "0123456789abcdef";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/// `template` with `«M36»` as 36 random bytes: Mixed, Hex or Upper. `‹›` only splits a prefix, so
/// that no scanner takes this file for a leak.
fn fill(template: &str, seed: u64) -> String {
    let mut state = seed;
    let mut next = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize
    };
    let mut text = String::new();
    for (index, part) in template.replace("‹›", "").replace('⏎', "\n").split(['«', '»']).enumerate()
    {
        if index % 2 == 0 {
            text.push_str(part);
            continue;
        }
        let alphabet = match &part[..1] {
            "M" => MIXED,
            "H" => HEX,
            _ => UPPER,
        };
        let pick = |_| char::from(alphabet.as_bytes()[next() % alphabet.len()]);
        text.extend((0..part[1..].parse::<usize>().unwrap()).map(pick));
    }
    text
}

const REAL: &[(&str, &str)] = &[
    ("id = AK‹›IA«U16»", "AWS access key"),
    ("aws_secret_access_key = «M19»/«M20»", "key"),
    ("https://gh‹›p_«M36»@github.com/a/b", "GitHub token"),
    (r#"{"text": "first\ngh‹›s_«M36»"}"#, "GitHub token"),
    ("github‹›_pat_«M22»_«M59»", "GitHub token"),
    ("Use gl‹›pat-«M20».", "GitLab token"),
    ("xo‹›xp-5830174926-8302957164-«H32»", "Slack token"),
    ("https://hooks.sl‹›ack.com/services/T«U8»/B«U8»/«M24»", "Slack webhook"),
    ("rk‹›_live_«M24»", "Stripe key"),
    ("sk‹›-«M48»", "API key"),
    ("sk‹›-ant-api03-«M93»AA", "Anthropic key"),
    ("maps?key=AI‹›za«M35»&v=3", "Google API key"),
    ("//registry.example.com/:_authToken=np‹›m_«M36»", "npm token"),
    ("S‹›G.«M22».«M43»", "SendGrid key"),
    ("bot = Bot('5830174926:A‹›A«M33»')", "Telegram bot token"),
    ("ey‹›J«M33».ey‹›J«M60».«M43»", "JSON web token"),
    ("-----BEGIN PRIV‹›ATE KEY-----\n«M64»\n-----END PRIVATE KEY-----", "private key"),
    ("-----BEGIN OPENSSH PRIV‹›ATE KEY-----\r\n«M70»\r\n«M70»", "private key"),
    ("-----BEGIN PGP PRIV‹›ATE KEY BLOCK-----\n\n«M64»\n«M64»", "private key"),
    ("mongodb+srv://app:«M16»@cluster0.ab1cd.mongodb.net/app", "password in a URL"),
    ("redis://:«H32»@cache.example.com:6379", "password in a URL"),
    ("mysql://shop:Winter!Harbor‹›82@db.acme.io/shop", "password in a URL"),
    ("const API_TOKEN: &str = \"«M32»\";", "token"),
    ("var jwtSecret = []byte(\"«M32»\")", "secret"),
    ("var apiKey string = \"«H32»\"", "key"),
    ("private static final String DB_PASSWORD =\n    \"«M20»\";", "password"),
    ("define('AUTH_KEY', '«M40»7');", "key"),
    ("'client_secret' => '«M20»~«M12»',", "secret"),
    ("SECRET_KEY = '«M12»#«M12»(«M12»!&«M10»'", "key"),
    ("secret_key_base: «H128»", "key"),
    ("spring.datasource.password=«M18»", "password"),
    ("<password>«M20»</password>", "password"),
    ("<add key=\"ApiKey\" value=\"«M32»\" />", "key"),
    ("- name: DB_PASSWORD\n  value: «M24»", "password"),
    ("ENV MAPS_KEY=«M32»", "key"),
    ("ENV SERVICE_TOKEN «H39»7", "token"),
    ("Server=db;User Id=sa;Password=«M18»;", "password"),
    ("AccountName=acme;AccountKey=«M86»==;", "key"),
    ("const secret = process.env.JWT_SECRET || '«M32»';", "secret"),
    ("token = os.getenv(\"API_TOKEN\", \"«M31»7\")", "token"),
    ("APP_KEY=base64:«M43»=", "key"),
    ("HEROKU_API_KEY=«H8»-«H4»-«H4»-«H4»-«H12»", "key"),
    (r#"{\"access_token\": \"«M40»\"}"#, "token"),
    ("headers = {\"Authorization\": \"Bearer «M40»\"}", "token"),
    ("curl -H 'X-Api-Key: «H32»' https://example.com", "key"),
    ("curl -u deploy:«M20» https://example.com", "password"),
    ("    12→DB_PASS=«M20»", "password"),
];

#[test]
fn credentials_are_found_and_named() {
    for (template, kind) in REAL {
        let named =
            |seed: &u64| find(&fill(template, *seed)).iter().map(|secret| secret.kind).eq([*kind]);
        let count = (0..200).filter(named).count();
        assert!(count >= 196, "{template}: {count} of 200, {:?}", find(&fill(template, 0)));
    }
}

/// Of 100 fillings of `template`, how many hold a credential.
fn finds(template: &str) -> usize {
    (0..100).filter(|&seed| !find(&fill(template, seed)).is_empty()).count()
}

#[test]
fn credentials_are_found_in_every_language() {
    let missed: Vec<_> = include_str!("real.txt").lines().filter(|it| finds(it) < 96).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn lookalikes_pass() {
    let found: Vec<_> = include_str!("harmless.txt").lines().filter(|it| finds(it) > 0).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_key_is_masked_through_line_numbers_and_escapes() {
    let numbered = "1\t-----BEGIN EC PRIV‹›ATE KEY-----\n2\t«M64»\n3\t«M64»\n4\t«M9»=\n5\t-----END";
    assert_eq!(
        mask(&fill(numbered, 1)),
        "1\t-----BEGIN EC PRIVATE KEY-----\n2\t[hookwright masked private key]\n5\t-----END"
    );
    let escaped = r#""-----BEGIN PRIV‹›ATE KEY-----\n«M64»\n«M20»\n-----END PRIVATE KEY-----\n""#;
    assert_eq!(
        mask(&fill(escaped, 1)),
        r#""-----BEGIN PRIVATE KEY-----\n[hookwright masked private key]\n-----END PRIVATE KEY-----\n""#
    );
}

#[test]
fn stored_commands_lose_even_weak_credentials() {
    for line in [
        "curl -H 'Authorization: Bearer hunter2' https://example.com",
        "curl -s -u admin:hunter2 https://example.com",
        "mysql -u root -phunter2 shop",
        "login --password=hunter2",
        "login --token hunter2",
        "PGPASSWORD=hunter2 psql",
        "API_TOKEN='hunter2' make",
        "psql postgres://app:hunter2@localhost/app",
        "redis-cli -a hunter2 ping",
    ] {
        assert!(!mask_command(line).contains("hunter2"), "{line}");
        assert_eq!(mask(line), line);
    }
    for line in ["TOKEN=$TOKEN make", "git commit -m 'Fix the token parser'", "sort --key=2 -u a"] {
        assert_eq!(mask_command(line), line);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_splice_of_cases_is_masked_without_a_panic(
        pieces in prop::collection::vec((0..REAL.len(), 0..60usize, 0..200usize, "\\PC{0,2}"), 1..6)
    ) {
        let piece = |(index, skipped, taken, glue): &(usize, usize, usize, String)| {
            let text = fill(REAL[*index].0, 7);
            text.chars().skip(*skipped / 4).take(*taken).chain(glue.chars()).collect::<String>()
        };
        let text: String = pieces.iter().map(piece).collect();
        prop_assert_eq!(mask(&text) == text, find(&text).is_empty());
        mask_command(&text);
    }
}
