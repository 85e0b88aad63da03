//! Tokens that announce their issuer with a prefix.

use std::ops::{Range, RangeInclusive};

use super::bytes::{BASE64, Class, ahead, behind, contains, decode_base64_text, skip};
use super::landmarks::Landmarks;
use super::{Secret, looks};

const ANY: usize = usize::MAX;

static PLAIN: Class = Class::alphanumeric_and("");
static DASHED: Class = Class::alphanumeric_and("_-");
static DOTTED: Class = Class::alphanumeric_and("_-.");
static PADDED: Class = Class::alphanumeric_and("_-+/=");

struct Format {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// The bytes after the prefix, and how many there are.
    body: &'static Class,
    length: RangeInclusive<usize>,
}

const fn format(
    kind: &'static str,
    prefixes: &'static [&'static str],
    body: &'static Class,
    length: RangeInclusive<usize>,
) -> Format {
    Format { kind, prefixes, body, length }
}

const JWT: &str = "JSON web token";
const AWS: &str = "AWS access key";
const TELEGRAM: &str = "Telegram bot token";
const ENCODED_KEY: &str = "encoded private key";

/// A prefix comes before any shorter one that it starts with.
#[rustfmt::skip]
static FORMATS: &[Format] = &[
    // Models
    format("Anthropic key", &["sk-ant-"], &DASHED, 32..=ANY),
    format("OpenRouter key", &["sk-or-v1-"], &PLAIN, 48..=ANY),
    format("OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-", "sk-None-"], &DASHED, 32..=ANY),
    format("Langfuse key", &["sk-lf-"], &DASHED, 32..=ANY),
    format("API key", &["sk-"], &PLAIN, 32..=ANY),
    format("Hugging Face token", &["hf_", "api_org_"], &PLAIN, 30..=40),
    format("Groq key", &["gsk_"], &PLAIN, 40..=60),
    format("xAI key", &["xai-"], &PLAIN, 60..=ANY),
    format("Perplexity key", &["pplx-"], &PLAIN, 40..=60),
    format("Replicate token", &["r8_"], &PLAIN, 35..=40),
    format("NVIDIA key", &["nvapi-"], &DASHED, 50..=ANY),
    format("LangSmith key", &["lsv2_pt_", "lsv2_sk_"], &DASHED, 32..=ANY),
    format("Pinecone key", &["pcsk_"], &DASHED, 50..=ANY),
    format("Tavily key", &["tvly-"], &DASHED, 30..=ANY),
    // Clouds and hosts
    format(AWS, &["AKIA", "ASIA", "ABIA", "ACCA"], &PLAIN, 16..=16),
    format("Amazon Bedrock key", &["ABSK"], &BASE64, 100..=ANY),
    format("Google API key", &["AIza"], &DASHED, 33..=37),
    format("Google OAuth secret", &["GOCSPX-"], &DASHED, 24..=32),
    format("Google OAuth token", &["ya29."], &DOTTED, 40..=ANY),
    format("Alibaba Cloud key", &["LTAI"], &PLAIN, 20..=20),
    format("DigitalOcean token", &["dop_v1_", "doo_v1_", "dor_v1_"], &PLAIN, 60..=ANY),
    format("Heroku key", &["HRKU-"], &DASHED, 36..=ANY),
    format("Fly.io token", &["fo1_", "fm1r_", "fm2_"], &PADDED, 40..=ANY),
    format("Netlify token", &["nfp_"], &PLAIN, 32..=ANY),
    format("Render key", &["rnd_"], &PLAIN, 26..=34),
    format("Vercel token", &["vercel_blob_rw_", "vcp_", "vck_"], &DASHED, 32..=ANY),
    format("Pulumi token", &["pul-"], &PLAIN, 40..=40),
    format("Terraform Cloud token", &["atlasv1."], &DASHED, 60..=ANY),
    format("Tailscale key", &["tskey-"], &DASHED, 28..=ANY),
    // Source and package hosts, and CI
    format("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], &PLAIN, 30..=ANY),
    format("GitHub token", &["github_pat_"], &DASHED, 50..=ANY),
    format("GitLab token", &["glpat-", "gldt-", "glrt-", "glptt-", "gloas-"], &DOTTED, 20..=ANY),
    format("Atlassian token", &["ATATT3", "ATCTT3"], &PADDED, 100..=ANY),
    format("Bitbucket password", &["ATBB"], &PLAIN, 28..=36),
    format("npm token", &["npm_"], &PLAIN, 34..=40),
    format("PyPI token", &["pypi-AgE"], &DASHED, 50..=ANY),
    format("RubyGems key", &["rubygems_"], &PLAIN, 48..=48),
    format("NuGet key", &["oy2"], &PLAIN, 43..=43),
    format("Docker Hub token", &["dckr_pat_", "dckr_oat_"], &DASHED, 24..=ANY),
    format("JFrog key", &["AKCp", "cmVmdGtuOjAx"], &PLAIN, 50..=72),
    format("CircleCI token", &["CCIPAT_", "CCIPRJ_"], &DASHED, 50..=ANY),
    format("Buildkite token", &["bkua_"], &PLAIN, 40..=ANY),
    format("SonarQube token", &["squ_", "sqp_", "sqa_"], &PLAIN, 40..=40),
    format("Sourcegraph token", &["sgp_"], &DASHED, 40..=ANY),
    // Payments and shops
    format("Stripe key", &["sk_live_", "rk_live_", "sk_prod_"], &PLAIN, 20..=ANY),
    format("webhook signing secret", &["whsec_"], &BASE64, 24..=ANY),
    format("Square token", &["sq0atp-", "sq0csp-"], &DASHED, 22..=ANY),
    format("Shopify token", &["shpat_", "shpca_", "shppa_", "shpss_"], &PLAIN, 32..=ANY),
    // Messages
    format("Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-"], &DASHED, 24..=ANY),
    format("Slack token", &["xoxc-", "xoxe-", "xapp-"], &DASHED, 24..=ANY),
    format("SendGrid key", &["SG."], &DOTTED, 60..=72),
    format("Mailgun key", &["key-"], &PLAIN, 32..=32),
    format("Brevo key", &["xkeysib-", "xsmtpsib-"], &DASHED, 64..=ANY),
    format("Resend key", &["re_"], &DASHED, 33..=33),
    format("Twilio key", &["SK"], &PLAIN, 32..=32),
    format(TELEGRAM, &["AA"], &DASHED, 32..=34),
    // Data and secret stores
    format("Supabase key", &["sbp_", "sb_secret_"], &DASHED, 30..=ANY),
    format("PlanetScale token", &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], &DOTTED, 32..=ANY),
    format("Databricks token", &["dapi"], &PLAIN, 32..=32),
    format("Aiven password", &["AVNS_"], &DASHED, 16..=24),
    format("Vault token", &["hvs.", "hvb.", "hvr."], &DASHED, 24..=ANY),
    format("Doppler token", &["dp.pt.", "dp.st.", "dp.sa.", "dp.ct."], &DOTTED, 40..=ANY),
    format("1Password token", &["ops_eyJ"], &PADDED, 100..=ANY),
    format("age key", &["AGE-SECRET-KEY-1"], &PLAIN, 58..=58),
    // Monitoring and work tools
    format("Sentry token", &["sntrys_", "sntryu_"], &PADDED, 60..=ANY),
    format("Grafana token", &["glsa_", "glc_"], &PADDED, 32..=ANY),
    format("New Relic key", &["NRAK-", "NRII-"], &DASHED, 27..=32),
    format("Dynatrace token", &["dt0c01."], &DOTTED, 80..=ANY),
    format("PostHog key", &["phx_"], &PLAIN, 40..=ANY),
    format("Postman key", &["PMAK-"], &DASHED, 59..=59),
    format("Linear key", &["lin_api_", "lin_oauth_"], &PLAIN, 40..=ANY),
    format("Notion token", &["ntn_", "secret_"], &PLAIN, 43..=46),
    format("Figma token", &["figd_"], &DASHED, 38..=ANY),
    format("Contentful token", &["CFPAT-"], &DASHED, 40..=ANY),
    format("HubSpot token", &["pat-na1-", "pat-eu1-"], &DASHED, 36..=36),
    format("Airtable token", &["pat"], &DOTTED, 79..=79),
    format("Mapbox token", &["sk.eyJ"], &DOTTED, 60..=ANY),
    // Of no one issuer
    format(JWT, &["eyJ"], &DOTTED, 60..=ANY),
    format(ENCODED_KEY, &["LS0tLS1CRUdJTi"], &BASE64, 100..=ANY),
];

/// For the first and the second byte of a prefix, the formats with such a prefix, as bits.
static BY_BYTE: [[u128; 128]; 2] = {
    let mut table = [[0; 128]; 2];
    let mut row = 0;
    while row < FORMATS.len() {
        let mut index = 0;
        while index < FORMATS[row].prefixes.len() {
            let prefix = FORMATS[row].prefixes[index].as_bytes();
            table[0][prefix[0] as usize] |= 1 << row;
            table[1][prefix[1] as usize] |= 1 << row;
            index += 1;
        }
        row += 1;
    }
    table
};

pub fn find(text: &[u8], landmarks: &Landmarks, found: &mut Vec<Secret>) {
    let mut from = 0;
    // `TOKEN_ghp_…` and `app.hvs.…` hold a token after a separator.
    for place in landmarks.tokens() {
        let start = place + escape_length(text, place);
        if start >= from
            && let Some((format, body)) = candidate(text, start)
        {
            if format.holds(text, start, &body) {
                found.push(Secret { kind: format.kind, span: start..body.end });
            }
            from = body.end;
        }
    }
}

/// The bytes at `start` that finish an escape such as `\n` or `%3D`.
fn escape_length(text: &[u8], start: usize) -> usize {
    match (text[..start].last(), text[start]) {
        (Some(b'\\'), b'n' | b'r' | b't') => 1,
        (Some(b'%'), b'2' | b'3') => 2,
        _ => 0,
    }
}

/// The format whose prefix stands at `start`, and where its body is.
fn candidate(text: &[u8], start: usize) -> Option<(&'static Format, Range<usize>)> {
    let mut rows = BY_BYTE[0][usize::from(text[start])] & BY_BYTE[1][usize::from(text[start + 1])];
    while rows != 0 {
        let format = &FORMATS[rows.trailing_zeros() as usize];
        rows &= rows - 1;
        let starts = |prefix: &&&str| text[start..].starts_with(prefix.as_bytes());
        if let Some(prefix) = format.prefixes.iter().find(starts) {
            let body = start + prefix.len();
            let end = format.body.end(text, body);
            let full_stops = text[body..end].iter().rev().take_while(|&&byte| byte == b'.').count();
            return Some((format, body..end - full_stops));
        }
    }
    None
}

impl Format {
    fn holds(&self, text: &[u8], start: usize, body: &Range<usize>) -> bool {
        let (token, before) = (&text[start..body.end], behind(text, start, 12));
        let body_text = &text[body.clone()];
        let shaped = || match self.kind {
            AWS => !token.iter().any(u8::is_ascii_lowercase),
            JWT => is_private_jwt(token),
            TELEGRAM => before.strip_suffix(b":").is_some_and(|id| {
                id.iter().rev().take_while(|byte| byte.is_ascii_digit()).count() >= 8
            }),
            ENCODED_KEY => decode_base64_text(ahead(token, 0, 64))
                .is_some_and(|header| contains(&header, "PRIVATE KEY")),
            "Resend key" => body_text[8] == b'_',
            "Airtable token" => looks::hexadecimal(&body_text[15..]),
            "Twilio key" | "Databricks token" => looks::hexadecimal(body_text),
            "Mailgun key" => !before.ends_with(b"-") && looks::hexadecimal(body_text),
            _ => true,
        };
        self.length.contains(&body.len())
            && !ahead(text, body.end, 3).starts_with(b"...")
            && shaped()
            && looks::plausible(body_text)
            && !inside_encoded_data(text, start)
    }
}

/// Long base64, such as an inlined image, spells a short prefix after a `/` or `+` by chance.
fn inside_encoded_data(text: &[u8], start: usize) -> bool {
    let before = behind(text, start, 40);
    matches!(before.last(), Some(b'/' | b'+'))
        && skip(before, 0, |byte| BASE64.has(byte)) == 40
        && looks::generated(before)
}

/// Signed, and neither a manual's example nor a key that is meant for browsers.
pub fn is_private_jwt(token: &[u8]) -> bool {
    const PUBLIC_CLAIMS: [&str; 5] =
        ["\"1234567890\"", "John Doe", "supabase-demo", "\"role\":\"anon\"", "\"iss\":\"joe\""];
    let parts: Vec<_> = token.splitn(4, |&byte| byte == b'.').collect();
    let [_, claims, signature] = parts[..] else { return false };
    let claims = decode_base64_text(claims).unwrap_or_default();
    signature.len() >= 20
        && looks::plausible(signature)
        && !PUBLIC_CLAIMS.iter().any(|claim| contains(&claims, claim))
}
