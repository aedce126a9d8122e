#![no_main]

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use skew_intake::link::{decode, encode};

// The input is tried as a link, as a link's deflated bytes and as its JSON, so that each layer is reached.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let deflated = miniz_oxide::deflate::compress_to_vec(data, 0);
    let links = [data, &deflated].map(|bytes| BASE64_URL_SAFE_NO_PAD.encode(bytes));
    for link in links.into_iter().chain([String::from_utf8_lossy(data).into()]) {
        if let Ok(review) = decode(&link) {
            assert_eq!(decode(&encode(&review)), Ok(review));
        }
    }
});
