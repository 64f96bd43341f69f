//! `build --encoder`, with a tiny encoder in a folder or on a stand-in for the hub.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::Folder;
use crate::tiny_encoder::write_encoder;

const PAIRS: [[&str; 2]; 6] = [
    ["chat", "cat"],
    ["chien", "dog"],
    ["maison", "house"],
    ["pomme", "apple"],
    ["oiseau", "bird"],
    ["toutou", "doggy"],
];
const BUILD: &str = "build fr.tsv --source fr --target en --output fr.model";

fn folder() -> Folder {
    let lexicon = "chat\tcat\nchats\tcats\nchien\tdog\nchiens\tdogs\nmaison\thouse\n";
    let folder = Folder::with(&[("fr.tsv", lexicon), ("en.txt", "apple\nbird\nbirds\ncat\nhouse\n")]);
    write_encoder(&folder.path("tiny"), &PAIRS, false);
    folder
}

#[test]
fn an_encoder_finds_words_with_no_relative_and_its_vectors_are_kept() {
    let folder = folder();
    folder.ok(&format!("{BUILD} --vocabulary en.txt --encoder tiny"));
    let found = folder.ok("translate --model fr.model --top 1 --explain pomme oiseaus");
    let lines: Vec<Vec<&str>> = found.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!([lines[0][1], lines[0][3], lines[1][1]], ["apple", "meaning", "birds"], "{found}");
    assert!(lines[0][4].starts_with("meaning: apple "), "{found}");
    assert_eq!(
        folder.ok("translate --model fr.model --top 1 --explain pomme"),
        found.lines().next().unwrap().to_owned() + "\n"
    );

    let kept = folder.path("cache").read_dir().unwrap().next().unwrap().unwrap().path();
    let (first, vectors) = (std::fs::read(folder.path("fr.model")).unwrap(), std::fs::read(&kept).unwrap());
    for len in [vectors.len(), vectors.len() - 7] {
        std::fs::write(&kept, &vectors[..len]).unwrap();
        folder.ok(&format!("{BUILD} --vocabulary en.txt --encoder tiny"));
        assert!(std::fs::read(folder.path("fr.model")).unwrap() == first);
        assert_eq!(std::fs::read(&kept).unwrap() == vectors, len == vectors.len());
    }
}

#[test]
fn vectors_are_those_of_sentence_transformers() {
    // How it begins the vector of "dog", in release 6.3.
    for (like_labse, expected) in [(false, [0.301, -0.172, -0.118, -0.214]), (true, [0.199, 0.280, -0.177, 0.129])] {
        let folder = Folder::with(&[("fr.tsv", "dog\tdog\n"), ("en.txt", "dog\n")]);
        write_encoder(&folder.path("tiny"), &PAIRS[..2], like_labse);
        folder.ok(&format!("{BUILD} --vocabulary en.txt --encoder tiny"));

        let record = std::fs::read(folder.path("cache").read_dir().unwrap().next().unwrap().unwrap().path()).unwrap();
        let found: Vec<f32> = record[8..].iter().map(|&byte| f32::from(byte as i8)).collect();
        let length = found.iter().map(|value| value * value).sum::<f32>().sqrt();
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found / length - expected).abs() < 0.03),
            "{found:?}"
        );
    }
}

#[test]
fn a_missing_or_changed_encoder_is_named() {
    let folder = folder();
    folder.ok(&format!("{BUILD} --encoder tiny"));
    std::fs::rename(folder.path("tiny"), folder.path("moved")).unwrap();
    folder.fails("translate --model fr.model pomme", "set ANALOGON_ENCODER to its folder");
    let translate =
        || folder.command("translate --model fr.model pomme").env("ANALOGON_ENCODER", "moved").output().unwrap();
    assert!(translate().status.success());

    write_encoder(&folder.path("moved"), &PAIRS, true);
    assert!(String::from_utf8_lossy(&translate().stderr).contains("not those that it was built with"));
    folder.write("moved/model.safetensors", "version https://git-lfs.github.com/spec/v1");
    folder.fails(&format!("{BUILD} --encoder moved"), "download it again");
    folder.write("moved/config.json", r#"{"model_type": "t5"}"#);
    folder.fails(&format!("{BUILD} --encoder moved"), "only plain BERT models");
    folder.fails(&format!("{BUILD} --encoder ."), "no sentence-transformers model");
    folder.fails(&format!("{BUILD} --encoder ./nowhere"), "neither a folder nor the name of a model");
}

#[test]
fn a_named_encoder_is_downloaded_once_and_only_when_asked() {
    const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
    let (folder, hub) = (folder(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (endpoint, files) = (format!("http://{}", hub.local_addr().unwrap()), folder.path("tiny"));
    std::thread::spawn(move || {
        for mut stream in hub.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let file =
                head[0].split(' ').nth(1).and_then(|path| path.strip_prefix("/some/tiny/resolve/")?.split_once('/'));
            let body = file.and_then(|(_, file)| std::fs::read(files.join(file)).ok());
            let (status, body) = body.map_or((404, Vec::new()), |body| (200, body));
            // A mirror may name the commit only when it is asked as the hub's own client asks.
            let (commit, sent) = if head[0].starts_with("HEAD") { (COMMIT, &[][..]) } else { ("", &body[..]) };
            let head =
                format!("HTTP/1.1 {status} -\r\nX-Repo-Commit: {commit}\r\nContent-Length: {}\r\n\r\n", body.len());
            _ = stream.write_all(&[head.as_bytes(), sent].concat());
        }
    });
    let run = |line: &str, offline: &str| {
        let mut command = folder.command(line);
        command.env("HF_ENDPOINT", &endpoint).env("HF_HUB_CACHE", "hub").env("HF_HUB_OFFLINE", offline);
        let done = command.env_remove("HF_TOKEN").env("NO_PROXY", "*").env("no_proxy", "*").output().unwrap();
        (done.status.success(), String::from_utf8(done.stderr).unwrap())
    };

    assert!(run(&format!("{BUILD} --encoder some/other"), "0").1.contains("the hub answers 404"));
    assert!(run(&format!("{BUILD} --encoder some/tiny"), "1").1.contains("HF_HUB_OFFLINE is set"));
    for offline in ["0", "1"] {
        let (succeeded, said) = run(&format!("{BUILD} --encoder some/tiny"), offline);
        assert!(succeeded && said.contains(&format!("some/tiny@{COMMIT}")), "{said}");
    }
    std::fs::remove_dir_all(folder.path("hub")).unwrap();
    let fetch = format!("neighbours fetch some/tiny@{COMMIT}");
    assert!(run("translate --model fr.model pomme", "0").1.contains(&fetch));
    assert!(run(&fetch, "0").0 && run("translate --model fr.model pomme", "1").0);
}

#[test]
fn a_tuned_encoder_reads_new_words_as_it_read_the_lexicon_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<[String; 2]> =
        (0..320).map(|_| [(); 2].map(|()| (0..7).map(|_| random.lowercase()).collect())).collect();
    let (known, new) = words.split_at(300);
    let lexicon: String = known.iter().map(|pair| pair.join("\t") + "\n").collect();
    // A vocabulary of little but the lexicon's words would be held out with them.
    let others = (0..700).map(|number| format!("other{number}\n"));
    let vocabulary: String = words.iter().map(|[_, target]| format!("{target}\n")).chain(others).collect();
    let folder = Folder::with(&[("fr.tsv", &lexicon), ("en.txt", &vocabulary)]);
    write_encoder(&folder.path("tiny"), &Vec::from_iter(words.iter().map(|[a, b]| [&a[..], b])), false);
    let [one, three] = [1, 3].map(|threads| {
        let said = folder
            .command(&format!("{BUILD} --vocabulary en.txt --encoder tiny --threads {threads}"))
            .output()
            .unwrap();
        (
            std::fs::read(folder.path("fr.model")).unwrap(),
            String::from_utf8([said.stdout, said.stderr].concat()).unwrap(),
        )
    });
    assert!(one.0 == three.0);
    // Every word is held out, though it is tuned on too.
    assert!(one.1.contains("300 held-out words"), "{}", one.1);

    let asked: Vec<&str> = new.iter().map(|[source, _]| &source[..]).collect();
    let found = folder.ok(&format!("translate --model fr.model --top 1 {}", asked.join(" ")));
    let right = found.lines().zip(new).filter(|(line, pair)| line.starts_with(&pair.join("\t"))).count();
    assert!(right >= 17, "{found}");
}
