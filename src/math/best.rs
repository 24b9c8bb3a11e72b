//! The few best of many, with no allocation.

/// Up to `N` items with the least keys, in order. The result is the same in whatever order they are offered, if no two keys are.
#[derive(Clone, Copy)]
pub(crate) struct Best<K, T, const N: usize> {
    entries: [(K, T); N],
    len: usize,
}

impl<K: Copy + PartialOrd, T: Copy, const N: usize> Best<K, T, N> {
    pub fn of(key: K, item: T) -> Self {
        Self { entries: [(key, item); N], len: 1 }
    }

    /// One whose key is there already is left out.
    pub fn offer(&mut self, key: K, item: T) {
        let at = self.entries[..self.len].partition_point(|(other, _)| *other < key);
        if at < N && (at == self.len || self.entries[at].0 != key) {
            self.len = (self.len + 1).min(N);
            self.entries.copy_within(at..self.len - 1, at + 1);
            self.entries[at] = (key, item);
        }
    }

    /// The same for a list that may be empty, which then costs nothing.
    #[inline]
    pub fn offer_to(list: &mut Option<Self>, key: K, item: T) {
        match list {
            Some(list) => list.offer(key, item),
            None => *list = Some(Self::of(key, item)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.entries[..self.len].iter().map(|(_, item)| item)
    }
}
