//! Languages as files name them: by tag (`fr`, `fr-FR`, `fra`) or by name (`French`, `français`).

use crate::text;

/// For each language its two-letter code, its three-letter codes, and its names in English, in itself,
/// and for the commonest in French, German and Spanish. Any other language is matched by its tag alone.
const LANGUAGES: &[&str] = &[
    "af afr afrikaans",
    "ar ara arabic العربية arabe arabisch árabe",
    "bg bul bulgarian български",
    "bn ben bengali বাংলা",
    "ca cat catalan català",
    "cs ces cze czech čeština",
    "cy cym wel welsh cymraeg",
    "da dan danish dansk",
    "de deu ger german deutsch allemand alemán",
    "el ell gre greek ελληνικά",
    "en eng english anglais englisch inglés inglese inglês engels ingilizce английский 英语 英文 英語",
    "es spa spanish español espagnol spanisch",
    "et est estonian eesti",
    "eu eus baq basque euskara",
    "fa fas per persian farsi فارسی",
    "fi fin finnish suomi",
    "fr fra fre french français francais französisch francés",
    "ga gle irish gaeilge",
    "he heb hebrew עברית",
    "hi hin hindi हिन्दी हिंदी",
    "hr hrv croatian hrvatski",
    "hu hun hungarian magyar",
    "id ind indonesian",
    "is isl ice icelandic íslenska",
    "it ita italian italiano italien italienisch",
    "ja jpn japanese 日本語 japonais japanisch japonés",
    "ko kor korean 한국어",
    "la lat latin latein",
    "lt lit lithuanian lietuvių",
    "lv lav latvian latviešu",
    "ms msa malay",
    "nl nld dut dutch nederlands néerlandais niederländisch neerlandés",
    "no nor norwegian norsk",
    "pl pol polish polski polonais polnisch polaco",
    "pt por portuguese português portugais portugiesisch portugués",
    "ro ron rum romanian română",
    "ru rus russian русский russe russisch ruso",
    "sk slk slo slovak slovenčina",
    "sl slv slovenian slovene slovenščina",
    "sr srp serbian српски",
    "sv swe swedish svenska",
    "sw swa swahili kiswahili",
    "ta tam tamil தமிழ்",
    "th tha thai ไทย",
    "tr tur turkish türkçe turc türkisch turco",
    "uk ukr ukrainian українська",
    "ur urd urdu اردو",
    "vi vie vietnamese",
    "zh zho chi chinese 中文 汉语 chinois chinesisch chino",
    "zu zul zulu isizulu",
];

/// The two-letter code of the language that `name` stands for, if it is one of the table's.
pub(super) fn code(name: &str) -> Option<&'static str> {
    let primary = name.split(['-', '_']).next().unwrap_or(name).to_lowercase();
    LANGUAGES.iter().find(|names| names.split(' ').any(|one| one == primary)).map(|names| &names[..2])
}

/// Whether `text` has the shape of a tag, such as `fr`, `pt_BR` or `zh-Hant-TW`.
pub(super) fn is_tag(text: &str) -> bool {
    let mut parts = text.split(['-', '_']);
    let is_primary = |part: &str| (2..=3).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphabetic());
    parts.next().is_some_and(is_primary)
        && parts.all(|part| (2..=4).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric()))
}

/// Whether what a file calls `name` is the language that the user calls `wanted`.
pub(super) fn matches(name: &str, wanted: &str) -> bool {
    let region = |tag: &str| tag.find(['-', '_']).map_or(String::new(), |at| tag[at..].into());
    // Two different two-letter codes are the common case in a large multilingual file.
    let is_short = |tag: &str| tag.find(['-', '_']).unwrap_or(tag.len()) <= 2;
    !name.is_empty()
        && (text::same_language(name, wanted)
            || !(is_short(name) && is_short(wanted))
                && code(name).is_some_and(|one| code(wanted) == Some(one))
                && text::same_language(&region(name), &region(wanted)))
}

/// Whether a file from `from` into `to` must be swapped to serve, or `None` if it cannot serve.
pub(super) fn is_swapped([from, to]: [&str; 2], [source, target]: [&str; 2]) -> Option<bool> {
    if matches(from, source) && matches(to, target) {
        Some(false)
    } else {
        (matches(from, target) && matches(to, source)).then_some(true)
    }
}

/// The languages met in a file, for the message that says it lacks the wanted ones.
#[derive(Default)]
pub(super) struct Met(Vec<String>);

impl Met {
    pub fn add(&mut self, name: &str) {
        if self.0.len() < 30 && !name.is_empty() && !self.0.iter().any(|one| one == name) {
            self.0.push(name.into());
        }
    }

    pub fn complaint(&self, [source, target]: [&str; 2]) -> String {
        let met = if self.0.is_empty() { "no language".into() } else { text::clean(&self.0.join(", ")).into_owned() };
        format!("nothing in both {source} and {target}, but the file has {met:.300}; check --source and --target")
    }
}
