//! The checksum that ends every line.

pub fn checksum(seed: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(text.as_bytes());
    hasher.finalize()
}

pub fn seal(seed: u32, text: &str) -> String {
    format!("{text} {:08x}\n", checksum(seed, text))
}

/// A line's text, and the checksum that it claims.
pub fn split(line: &[u8]) -> Option<(&str, u32)> {
    let (text, sum) = str::from_utf8(line.trim_ascii()).ok()?.rsplit_once(' ')?;
    Some((text, u32::from_str_radix(sum, 16).ok().filter(|_| sum.len() == 8)?))
}

/// The text of a line whose checksum is whole and right.
pub fn unseal(seed: u32, line: &[u8]) -> Option<&str> {
    split(line).filter(|&(text, sum)| sum == checksum(seed, text)).map(|(text, _)| text)
}

/// The line with each bit flipped in turn, and cut at each byte.
#[cfg(test)]
pub fn damaged(line: &str) -> impl Iterator<Item = Vec<u8>> {
    let bytes = line.trim_end().as_bytes();
    let flips = (0..8 * bytes.len()).map(|bit| {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    });
    flips.chain((0..bytes.len()).map(|len| bytes[..len].to_vec()))
}
