//! A fixed-capacity top-N list.

/// The `N` items with the smallest keys, sorted. If keys are unique, the result does not depend on insertion order.
#[derive(Clone, Copy)]
pub(crate) struct Best<K, T, const N: usize> {
    entries: [(K, T); N],
    len: usize,
}

impl<K: Copy + PartialOrd, T: Copy, const N: usize> Best<K, T, N> {
    pub fn of(key: K, item: T) -> Self {
        Self { entries: [(key, item); N], len: 1 }
    }

    /// Inserts the item if it ranks in the top `N`. A duplicate key is ignored.
    pub fn offer(&mut self, key: K, item: T) {
        let at = self.entries[..self.len].partition_point(|(other, _)| *other < key);
        if at < N && (at == self.len || self.entries[at].0 != key) {
            self.len = (self.len + 1).min(N);
            self.entries.copy_within(at..self.len - 1, at + 1);
            self.entries[at] = (key, item);
        }
    }

    /// Like `offer`, but creates the list on first use, so that an empty one costs nothing to initialise.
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
