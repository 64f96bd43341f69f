//! The spans of a text that are not language, and that a translation must keep byte for byte:
//! placeholders, mark-up, addresses, paths, file names, command options, identifiers and versions.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// What a protected span is, as far as that bears on where it may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A placeholder that takes the next argument, such as `%s` or `{}`. These keep their order.
    Sequential,
    /// A placeholder that names or numbers its argument, such as `%1$s` or `{name}`.
    Named,
    /// `<b>`.
    OpeningTag,
    /// `</b>`.
    ClosingTag,
    /// Anything else: an entity, an escape, a path, an identifier.
    Literal,
}

/// A protected span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// What it is.
    pub kind: Kind,
}

/// Spans that their first character announces, wherever they stand.
const MARKED: &str = r#"
    %%
  | %[A-Z][A-Z0-9_]{2,}%?
  | %\#@\w+@
  | %(?:\d+\$|\([\w.\-]+\)|<[a-z_]\w*>)? [-+\#0'_^]* (?:\d+|\*(?:\d+\$)?)? (?:\.(?:\d+|\*(?:\d+\$)?)?)?
     (?:<PRI\w+> | (?:hh|ll|I64|I32|[hljztqL])[diouxXfFeEgGcsn] | L\d+ | [A-Za-z@])
  | (?:%[sd]|\{\w*\}) [\w\-]* \.[a-z][a-z0-9]{1,4}\b
  | %\d+(?:![a-z]+!)? | %<[a-z_]\w*>
  | [$\#%]? \{ (?:[^{}] | \{ (?:[^{}] | \{[^{}]*\})* \})* \}
  | \$\(\w+\) | \$[A-Za-z_]\w*\$? | \$\d\b
  | <!--.*?-->
  | </?[A-Za-z0-9][\w:.\-]* (?:\s+[\w:.\-]+ \s*=\s* (?:"[^"]*"|'[^']*'|[^\s<>"']+) (?:\s+[\w\-]+)*?)* \s*/?>
  | &(?:[A-Za-z]\w*|\#\d+|\#[xX][[:xdigit:]]+);
  | \[X\d+X\]
  | \\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[0abfnrtv"'\\])
"#;

/// Spans that start where a word would.
const WORDLIKE: &str = r#"
    (?:[A-Za-z][A-Za-z0-9+]*://|(?i:www)\.|mailto:) [^\s<>"“”«»„‘’，。、（）]* [^\s<>"“”«»„‘’，。、（）'.,;:!?)\]…]
  | [\w.+\-]+ @ [\w\-]+ (?:\.[\w\-]+)+
  | (?:[A-Za-z]:\\|\\\\[\w.$\-]+\\) (?:[\p{L}\w.$\-]*[\p{L}\w$\\])*
  | (?:~[\w\-]*|\.\.?|\$\w+|\$\{\w+\})? (?:/[\p{Latin}\w.*+@\-]*[\p{Latin}\w*+])+ /?
  | (?:[\w.*+\-]+/)* [\w*+\-]* (?:\.[A-Za-z_][\w+\-]*|\.\d+)* \.(?:[a-z][a-z0-9]*|\d[a-z]+) (?:\.\d+)* (?:\(\d?\w{0,4}\))?
  | [A-Za-z_]\w+ (?:\.[A-Za-z_]\w+){2,} (?:\(\))?
  | (?:[\w.\-]+/)+ (?:\s|$)
  | --?[A-Za-z][\w\-]* (?:=[\w./:@+\-]*\w)?
  | [A-Za-z_][\w.\-]* \((?:\d[a-z]{0,4})?\)
  | [A-Za-z_]\w* (?:::[A-Za-z_]\w*)+ (?:\(\))?
  | _*[A-Za-z][A-Za-z0-9]* (?:_+[A-Za-z0-9]+)+ _* | __\w+
  | [A-Z]*[a-z]{2,} (?:[A-Z]+[a-z]{2,}[0-9]*)+ [A-Z0-9]*
  | (?:[vV]\d+(?:\.\d+)+ | \d+(?:\.\d+){2,}) (?:[\-+~]?[A-Za-z]+\d+ | [\-+~]\d+)*
"#;

/// Matches the longest alternative at the start of a text.
struct Pattern(Vec<Regex>);

impl Pattern {
    fn new(alternatives: &str) -> Self {
        // Code is written in ASCII, and Unicode's classes would take a hundred times as long to compile.
        let ascii = alternatives.replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]").replace(r"\b", r"(?-u:\b)");
        let compile = |one| Regex::new(&format!("(?x)^(?:{one})")).expect("the pattern is valid");
        Self(ascii.split("\n  |").map(compile).collect())
    }

    fn length(&self, text: &str) -> Option<usize> {
        self.0.iter().filter_map(|one| one.find(text)).map(|found| found.as_str().trim_end().len()).max()
    }
}

/// The byte ranges of the [`spans`] of `text`.
pub fn protected_spans(text: &str) -> Vec<Range<usize>> {
    spans(text).into_iter().map(|span| span.range).collect()
}

/// The protected spans of `text`, in order.
pub fn spans(text: &str) -> Vec<Span> {
    /// No span is longer, which keeps the search linear.
    const LONGEST: usize = 2_000;
    let (mut found, mut at, mut before) = (Vec::new(), 0, ' ');
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..text.floor_char_boundary(at + LONGEST)];
        match wordlike(rest, before).or_else(|| marked(rest, before)) {
            Some(len) => {
                found.push(Span { range: at..at + len, kind: kind(&rest[..len]) });
                // What follows a placeholder at once, as in `%s/min`, is no path.
                (at, before) = (at + len, if rest.starts_with(['<', '\\']) { ' ' } else { '_' });
            }
            None => (at, before) = (at + first.len_utf8(), first),
        }
    }
    found
}

fn marked(rest: &str, before: char) -> Option<usize> {
    static PATTERN: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(MARKED));
    if !rest.starts_with(['%', '{', '$', '#', '<', '&', '[', '\\']) {
        return None;
    }
    let len = PATTERN.length(rest)?;
    // A percent sign after a number starts no placeholder in `100%ig` or `5%-Hürde`.
    let is_prose = rest.starts_with('%') && before.is_ascii_digit() && rest[len..].starts_with(char::is_alphabetic);
    // Nor is `<<invalid>>` a tag.
    let is_bracketed = before == '<' && rest.starts_with('<') && rest[len..].starts_with('>');
    (!is_prose && !is_bracketed).then_some(len)
}

fn wordlike(rest: &str, before: char) -> Option<usize> {
    static PATTERN: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(WORDLIKE));
    let is_inside = super::continues_word(before) || "_-.".contains(before);
    if is_inside || ")]/".contains(before) && rest.starts_with(['/', '-', '.']) || !looks_like_code(rest) {
        return None;
    }
    let len = PATTERN.length(rest)?;
    let (span, after) = rest.split_at(len);
    // As `e.g.` and `p.ex.` are.
    let is_abbreviation = span.find('.') == Some(1) && span.len() <= 5 && (after.starts_with('.') || span.len() == 3);
    // As in `灰度/RGB`, where no space would show a path.
    let is_alternative = super::is_unspaced(before) && span.rfind('/') == Some(0);
    (!after.starts_with(super::continues_word) && !is_abbreviation && !is_alternative).then_some(len)
}

/// A quick test that spares ordinary words the patterns, and a program that meets no others their compiling.
fn looks_like_code(rest: &str) -> bool {
    let word = &rest.as_bytes()[..rest.find(|c: char| c == ' ' || !c.is_ascii()).unwrap_or(rest.len())];
    let is_telling = |pair: &[u8]| match pair[0] {
        b'a'..=b'z' if pair[1].is_ascii_uppercase() => true,
        b'.' | b'_' | b'(' | b':' => pair[1] != b'.',
        _ => b"/\\@".contains(&pair[1]),
    };
    rest.starts_with(['-', '/']) || word.windows(2).any(is_telling)
}

fn kind(span: &str) -> Kind {
    let starts_name = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphanumeric());
    match span.as_bytes() {
        b"%%" => Kind::Literal,
        [b'%', b's' | b'd', ..] | [b'{', b'}', ..] => Kind::Sequential,
        [b'%', b'(' | b'{', ..] | [b'%', .., b'0'..=b'9' | b'%' | b'!'] => Kind::Named,
        [b'%', ..] if span.contains('$') => Kind::Named,
        [b'%', ..] | [b'{', b':' | b'!', ..] => Kind::Sequential,
        [b'{', ..] | [b'$' | b'#', b'{', .., b'}'] | [b'[', ..] => Kind::Named,
        [b'<', b'/', ..] => Kind::ClosingTag,
        [b'<', ..] if starts_name(&span[1..]) && !span.ends_with("/>") => Kind::OpeningTag,
        _ => Kind::Literal,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        protected_spans(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn each_kind_is_found_whole_in_any_surroundings() {
        let spans = r#"%s-backup.p12 {0}.png %s %1$s %(name)s %@ %1 %L1 %-10.2f %lu %zd %.*s %<PRIu64> %{count} %% %PRODUCTNAME %Y
            {0} {name} {{x}} ${x} {} {0:>8} $HOME $1 <b> </b> <br/> <f0> </0> &amp; &#39; [X8X] \n \u00e9
            https://example.org/a?b=c&d=é www.example.org a.b@example.org /etc/motd ~/.bashrc ../lib/ C:\Temp\a.txt
            $HOME/bin src/main.rs report.pdf *.tar.gz .profile main.c libc.so.6 org.gnome.Shell --dry-run -v
            --color=auto touch(1) sources.list(5) open() std::fs file_name MAX_SIZE __init__ getName 1.2.3 v2.10"#;
        for span in spans.split_whitespace() {
            for text in [span.into(), format!("Voir « {span} » ici"), format!("see ({span})."), format!("见{span}。")]
            {
                assert_eq!(found(&text), [span], "{text}");
            }
        }
        for span in [r#"<a href="x y" class=big>"#, "{n, plural, one {# file} other {# files}}", "{{ user.name }}"] {
            assert_eq!(found(&format!("a {span} b")), [span]);
        }
    }

    #[test]
    fn prose_has_none() {
        let prose = "100% sûr|100%ig|5%-Hürde|50 % des cas|and/or|km/h|e.g.|z.B.|p.ex. ici|U.S.|file(s)|Ein- und Ausgabe|\
            sous-cutané|R&D|a < b > c|ADNmt|IgG|mRNA|3.14|Wait...|Done.|_Save|5 $|<No Name>|<<invalid>>|l'été|前景/背景|Dodge/Burn";
        prose.split('|').for_each(|text| assert_eq!(found(text), [""; 0], "{text}"));
    }

    #[test]
    fn spans_may_touch_words_and_each_other() {
        assert_eq!(found("%dKB/%s%%, <b>%s</b>"), ["%d", "%s", "%%", "<b>", "%s", "</b>"]);
        let kinds: Vec<Kind> = spans("%s {} %2$d {a} <b></b> <br/>").into_iter().map(|span| span.kind).collect();
        use Kind::*;
        assert_eq!(kinds, [Sequential, Sequential, Named, Named, OpeningTag, ClosingTag, Literal]);
    }
}
