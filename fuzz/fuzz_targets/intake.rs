#![no_main]

use skew_intake::{open, prepare, sort_files};
use skew_model::{InputFile, Problem, Review, Version};

// A form feed ends a file, and the first line of each is its path.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = |part: &[u8]| {
        let (path, bytes) = part.split_at(part.iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1));
        InputFile { path: String::from_utf8_lossy(path).trim_end().into(), bytes: bytes.into() }
    };
    let mut files: Vec<InputFile> = data.split(|&byte| byte == 0x0C).map(file).collect();
    sort_files(&mut files);
    let opened = open(&files);
    assert_eq!(opened.reviews.is_empty(), opened.problems.iter().any(Problem::is_error));
    let typed = Review::new(files.iter().map(|file| Version::new(String::from_utf8_lossy(&file.bytes))).collect());
    for mut review in opened.reviews.into_iter().chain([typed]) {
        let problems = prepare(&mut review).problems;
        assert!(review.format.is_some() || problems.iter().any(Problem::is_error));
    }
});
