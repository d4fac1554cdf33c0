//! What the test asked for, and the log that it reads afterwards.

use std::io::Write;

pub fn is_target(name: &str) -> bool {
    std::env::var("FAKE_TARGET")
        .is_ok_and(|target| target.split('*').all(|part| name.contains(part)))
}

pub fn setting(name: &str) -> Option<u32> {
    let fake = std::env::var("FAKE").unwrap_or_default();
    let mut settings = fake
        .split(',')
        .map(|entry| entry.split_once('=').unwrap_or((entry, "0")));
    settings
        .find(|&(key, _)| key == name)
        .map(|(_, count)| count.parse().unwrap())
}

pub fn on(name: &str) -> bool {
    setting(name).is_some()
}

pub fn log(line: &str) {
    if let Ok(path) = std::env::var("FAKE_LOG") {
        let mut file = std::fs::File::options()
            .create(true)
            .append(true)
            .open(path)
            .unwrap();
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}

pub fn was_logged(line: &str) -> bool {
    let log = std::fs::read_to_string(std::env::var("FAKE_LOG").unwrap());
    log.is_ok_and(|log| log.lines().any(|other| other == line))
}
