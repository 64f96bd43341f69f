//! The tree-count index of Langlais and Yvon, which finds forms by how often each symbol occurs in them.
//!
//! In an analogy, `x` and `t` together have the same symbols as `y` and `z`. A path from the root spells
//! a form's symbols in order, each with its count, so anagrams share a node. The paper walks two paths for
//! each `x`; here `x` is a third path, so forms that start alike share the walk.

use std::ops::{ControlFlow, Range};

use super::forms::{Forms, Rank};

/// A symbol and how often it occurs.
type Count = (Rank, u32);

fn counts(form: &[Rank]) -> Vec<Count> {
    let mut symbols = form.to_vec();
    symbols.sort_unstable();
    symbols.chunk_by(Rank::eq).map(|run| (run[0], run.len() as u32)).collect()
}

/// A set of symbols may hold more than it should, since a large alphabet shares bits.
fn bit(symbol: Rank) -> u64 {
    1 << (symbol % 64)
}

#[derive(Clone, Default)]
struct Node {
    /// What the edge from its parent stands for.
    count: Count,
    /// In the order of their counts.
    children: Range<u32>,
    /// Its own forms, in `TreeCount::forms`.
    forms: Range<u32>,
    /// The symbols on the edges below it, on the way to some form and to every form.
    some: u64,
    every: u64,
    /// The fewest and the most symbols on the way to a form.
    shortest: u32,
    longest: u32,
}

pub(super) struct TreeCount {
    nodes: Vec<Node>,
    forms: Vec<u32>,
}

impl TreeCount {
    pub fn new(forms: &Forms, ids: impl Iterator<Item = u32>) -> Self {
        let mut paths: Vec<_> = ids.map(|id| (counts(forms.get(id)), id)).collect();
        paths.sort_unstable();
        let mut tree = Self { nodes: vec![Node::default()], forms: Vec::new() };
        tree.grow(0, &paths, 0);
        tree
    }

    fn grow(&mut self, index: usize, paths: &[(Vec<Count>, u32)], depth: usize) {
        let (own, below) = paths.split_at(paths.partition_point(|path| path.0.len() == depth));
        let branches = || below.chunk_by(|a, b| a.0[depth] == b.0[depth]);
        let (first_form, first_child) = (self.forms.len() as u32, self.nodes.len());
        self.forms.extend(own.iter().map(|path| path.1));
        self.nodes.extend(branches().map(|branch| Node { count: branch[0].0[depth], ..Node::default() }));
        let (every, shortest) = if own.is_empty() { (u64::MAX, u32::MAX / 4) } else { (0, 0) };
        let (children, forms) = (first_child as u32..self.nodes.len() as u32, first_form..self.forms.len() as u32);
        let mut node = Node { children, forms, every, shortest, ..self.nodes[index] };
        for (index, branch) in (first_child..).zip(branches()) {
            self.grow(index, branch, depth + 1);
            let Node { count: (symbol, count), some, every, shortest, longest, .. } = self.nodes[index];
            (node.some, node.every) = (node.some | some | bit(symbol), node.every & (every | bit(symbol)));
            (node.shortest, node.longest) = (node.shortest.min(shortest + count), node.longest.max(longest + count));
        }
        self.nodes[index] = node;
    }

    fn root(&self) -> Place<'_> {
        self.place(&self.nodes[0])
    }

    fn place<'a>(&'a self, node: &'a Node) -> Place<'a> {
        Place { node, edges: &self.nodes[node.children.start as usize..node.children.end as usize] }
    }

    fn forms_at(&self, place: Place) -> &[u32] {
        &self.forms[place.node.forms.start as usize..place.node.forms.end as usize]
    }

    /// Gives `visit` every `x` of `firsts` and `y`, `z` of this tree whose counts fit `t`, in groups of
    /// anagrams, with `y` and `z` in one of their two orders. `stop` is asked now and then.
    pub fn triples(
        &self,
        firsts: &Self,
        t: &[Rank],
        stop: &dyn Fn() -> bool,
        visit: &mut dyn FnMut([&[u32]; 3]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut rest = Rest { next: (Rank::MAX, 0), symbols: 0, length: 0 };
        let mut rests = vec![rest];
        for next in counts(t).into_iter().rev() {
            rest = Rest { next, symbols: rest.symbols | bit(next.0), length: rest.length + next.1 };
            rests.insert(0, rest);
        }
        Walk { firsts, tree: self, stop, visit, steps: 0 }.from([firsts.root(), self.root(), self.root()], &rests)
    }
}

/// A node with the edges that are still open: those whose symbol the walk has not passed.
#[derive(Clone, Copy)]
struct Place<'a> {
    node: &'a Node,
    edges: &'a [Node],
}

impl<'a> Place<'a> {
    /// Passes `symbol`, and returns its edges.
    fn pass(&mut self, symbol: Rank) -> &'a [Node] {
        let start = self.edges.iter().take_while(|edge| edge.count.0 < symbol).count();
        let length = self.edges[start..].iter().take_while(|edge| edge.count.0 == symbol).count();
        let passed;
        (passed, self.edges) = self.edges[start..].split_at(length);
        passed
    }

    fn next_symbol(self) -> Rank {
        self.edges.first().map_or(Rank::MAX, |edge| edge.count.0)
    }

    fn is_alive(self) -> bool {
        !self.edges.is_empty() || !self.node.forms.is_empty()
    }
}

/// What is left of `t`.
#[derive(Clone, Copy)]
struct Rest {
    next: Count,
    symbols: u64,
    length: u32,
}

struct Walk<'a> {
    firsts: &'a TreeCount,
    tree: &'a TreeCount,
    stop: &'a dyn Fn() -> bool,
    visit: &'a mut dyn FnMut([&[u32]; 3]) -> ControlFlow<()>,
    steps: u32,
}

impl<'a> Walk<'a> {
    fn from(&mut self, [mut x, mut y, mut z]: [Place<'a>; 3], t: &[Rest]) -> ControlFlow<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps % 4096 == 1 && (self.stop)() {
            return ControlFlow::Break(());
        }
        if t[0].length == 0 && [x, y, z].iter().all(|place| !place.node.forms.is_empty()) {
            (self.visit)([self.firsts.forms_at(x), self.tree.forms_at(y), self.tree.forms_at(z)])?;
        }
        let are_twins = std::ptr::eq(y.node, z.node);
        loop {
            let symbol = y.next_symbol().min(z.next_symbol());
            if symbol == Rank::MAX || symbol > t[0].next.0 {
                return ControlFlow::Continue(());
            }
            let (in_t, rest) = if symbol == t[0].next.0 { (t[0].next.1, &t[1..]) } else { (0, t) };
            let [xs, ys, zs] = [x.pass(symbol), y.pass(symbol), z.pass(symbol)];
            if in_t > 0 || !xs.is_empty() {
                let choices = |stay: Place<'a>, edges: &'a [Node], tree: &'a TreeCount| {
                    let taken = edges.iter().map(move |edge| (edge.count.1, tree.place(edge)));
                    stay.is_alive().then_some((0, stay)).into_iter().chain(taken)
                };
                for (in_y, y) in choices(y, ys, self.tree) {
                    for (in_z, z) in choices(z, zs, self.tree).filter(|z| in_y + z.0 > 0 && !(are_twins && z.0 > in_y))
                    {
                        let x = choices(x, xs, self.firsts).find(|x| x.0 + in_t == in_y + in_z);
                        if let Some((_, x)) = x.filter(|x| can_balance([x.1.node, y.node, z.node], rest[0])) {
                            self.from([x, y, z], rest)?;
                        }
                    }
                }
            }
            if !(x.is_alive() && y.is_alive() && z.is_alive()) {
                return ControlFlow::Continue(());
            }
        }
    }
}

/// Whether what lies below the three nodes can still balance what is left of `t`.
fn can_balance([x, y, z]: [&Node; 3], t: Rest) -> bool {
    (x.every | t.symbols) & !(y.some | z.some) == 0
        && (y.every | z.every) & !(x.some | t.symbols) == 0
        && x.shortest + t.length <= y.longest + z.longest
        && y.shortest + z.shortest <= x.longest + t.length
}
