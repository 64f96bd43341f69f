//! The worker threads, behind a queue that is bounded in words.
//!
//! A job is a number of items, which all workers share. They work in short turns, and alternate between the job
//! with the least left to do and the oldest. So a word never waits behind a batch, and a batch is never starved.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use metrics::Histogram;
use tokio::sync::oneshot;
use tracing::Span;

use crate::Deadline;

/// A worker chooses anew after the item that ends this long into its turn.
const TURN: Duration = Duration::from_micros(250);

/// The last tenth of the queue is kept for jobs of at most this many words.
const SMALL: usize = 16;

/// What a job asks of the pool.
pub struct Ticket {
    /// The pieces that can be worked on apart.
    pub items: usize,
    /// The room that they take in the queue together.
    pub words: usize,
    /// Whether to queue even where there is no room, for a client that cannot be told to come back.
    pub insist: bool,
    /// The work must watch it, since items are still handed out once it has passed.
    pub deadline: Deadline,
}

impl Ticket {
    /// For items that count as one word each.
    pub fn new(items: usize, deadline: &Deadline) -> Self {
        Self { items, words: items, insist: false, deadline: deadline.clone() }
    }
}

/// Why a job has no result.
#[derive(Debug, PartialEq)]
pub enum Failure {
    QueueFull,
    Panicked,
}

pub struct Pool {
    shared: Arc<Shared>,
    capacity: usize,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    filled: Condvar,
}

#[derive(Default)]
struct Queue {
    /// Oldest first.
    jobs: VecDeque<Arc<dyn Work>>,
    closed: bool,
}

impl Queue {
    fn words(&self) -> usize {
        self.jobs.iter().map(|job| job.words_left()).sum()
    }
}

impl Pool {
    pub fn new(threads: usize, capacity: usize) -> io::Result<Self> {
        let pool = Self { shared: Arc::default(), capacity };
        for _ in 0..threads {
            let shared = pool.shared.clone();
            std::thread::Builder::new().name("worker".into()).spawn(move || shared.work())?;
        }
        Ok(pool)
    }

    /// The words that wait for a worker.
    pub fn queued_words(&self) -> usize {
        self.shared.queue.lock().unwrap().words()
    }

    /// Has workers call `each` for every item, and then `finish` with the results in order: `None` where `each`
    /// panicked. Dropping the future cancels the deadline and takes the job off the queue.
    pub async fn run<T: Send + 'static, R: Send + 'static>(
        &self,
        ticket: Ticket,
        queue_time: &Histogram,
        each: impl Fn(usize) -> T + Send + Sync + 'static,
        finish: impl FnOnce(Vec<Option<T>>) -> R + Send + 'static,
    ) -> Result<R, Failure> {
        let Ticket { items, words, insist, deadline } = ticket;
        if items == 0 {
            return Ok(finish(Vec::new()));
        }
        let (reply, mut answer) = oneshot::channel();
        let finish = Box::new(move |results| _ = reply.send(finish(results)));
        let job: Arc<dyn Work> = Arc::new(Job {
            items,
            words: words.max(items),
            next: AtomicUsize::new(0),
            each,
            outcome: Mutex::new(Outcome { results: Vec::new(), missing: items, finish: Some(finish) }),
            queued: Instant::now(),
            queue_time: queue_time.clone(),
            span: Span::current(),
        });
        self.admit(&job, insist)?;
        let mut abandon = Abandon(Some((&*job, &deadline)));
        let overdue = async {
            if let Some(at) = deadline.at() {
                tokio::time::sleep_until(at.into()).await;
                // What is left takes next to no time now, but must not wait for workers that others keep busy.
                let job = job.clone();
                tokio::task::spawn_blocking(move || job.take_turn(Duration::MAX));
            }
            std::future::pending().await
        };
        let result = tokio::select! {
            biased;
            result = &mut answer => result,
            never = overdue => never,
        };
        abandon.0 = None;
        result.map_err(|_| Failure::Panicked)
    }

    fn admit(&self, job: &Arc<dyn Work>, insist: bool) -> Result<(), Failure> {
        let words = job.words_left();
        let room = if words <= SMALL { self.capacity } else { self.capacity - self.capacity / 10 };
        let mut queue = self.shared.queue.lock().unwrap();
        let queued = queue.words();
        // An empty queue takes any job, or one larger than the queue could never run.
        if queued > 0 && queued + words > room && !insist {
            return Err(Failure::QueueFull);
        }
        queue.jobs.push_back(job.clone());
        drop(queue);
        if words == 1 {
            self.shared.filled.notify_one()
        } else {
            self.shared.filled.notify_all()
        }
        Ok(())
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.queue.lock().unwrap().closed = true;
        self.shared.filled.notify_all();
    }
}

impl Shared {
    fn work(&self) {
        for shortest in [true, false].into_iter().cycle() {
            let Some(job) = self.choose(shortest) else { return };
            job.take_turn(TURN);
        }
    }

    fn choose(&self, shortest: bool) -> Option<Arc<dyn Work>> {
        let mut queue = self.queue.lock().unwrap();
        while !queue.closed {
            queue.jobs.retain(|job| job.words_left() > 0);
            let jobs = &queue.jobs;
            match if shortest { jobs.iter().min_by_key(|job| job.words_left()) } else { jobs.front() } {
                Some(job) => return Some(job.clone()),
                None => queue = self.filled.wait(queue).unwrap(),
            }
        }
        None
    }
}

/// Stops a job whose caller has left.
struct Abandon<'a>(Option<(&'a dyn Work, &'a Deadline)>);

impl Drop for Abandon<'_> {
    fn drop(&mut self) {
        if let Some((job, deadline)) = self.0 {
            job.abandon();
            deadline.cancel();
        }
    }
}

/// A job, whatever its type of result.
trait Work: Send + Sync {
    fn words_left(&self) -> usize;
    fn take_turn(&self, length: Duration);
    fn abandon(&self);
}

struct Job<T, F> {
    items: usize,
    words: usize,
    /// The first item that no worker has taken.
    next: AtomicUsize,
    each: F,
    outcome: Mutex<Outcome<T>>,
    queued: Instant,
    queue_time: Histogram,
    span: Span,
}

type Finish<T> = Box<dyn FnOnce(Vec<Option<T>>) + Send>;

struct Outcome<T> {
    results: Vec<Option<T>>,
    missing: usize,
    finish: Option<Finish<T>>,
}

impl<T: Send, F: Fn(usize) -> T + Send + Sync> Work for Job<T, F> {
    fn words_left(&self) -> usize {
        let left = self.items.saturating_sub(self.next.load(Ordering::Relaxed));
        if self.words == self.items { left } else { left * self.words / self.items }
    }

    fn take_turn(&self, length: Duration) {
        let _entered = self.span.enter();
        let start = Instant::now();
        let mut done = Vec::new();
        while done.is_empty() || start.elapsed() < length {
            let item = self.next.fetch_add(1, Ordering::Relaxed);
            if item >= self.items {
                break;
            } else if item == 0 {
                self.queue_time.record(start - self.queued);
            }
            done.push((item, catch_unwind(AssertUnwindSafe(|| (self.each)(item))).ok()));
        }
        if done.is_empty() {
            return;
        }
        let mut outcome = self.outcome.lock().unwrap();
        outcome.results.resize_with(self.items, || None);
        outcome.missing -= done.len();
        for (item, result) in done {
            outcome.results[item] = result;
        }
        if outcome.missing == 0
            && let Some(finish) = outcome.finish.take()
        {
            let results = std::mem::take(&mut outcome.results);
            drop(outcome);
            _ = catch_unwind(AssertUnwindSafe(|| finish(results)));
        }
    }

    fn abandon(&self) {
        self.next.fetch_max(self.items, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, mpsc};

    use futures_util::FutureExt;

    use super::*;

    /// Queues a job that returns its results as they are.
    fn submit<'a, T: Send + 'static>(
        pool: &'a Pool,
        ticket: Ticket,
        each: impl Fn(usize) -> T + Send + Sync + 'static,
    ) -> impl Future<Output = Result<Vec<Option<T>>, Failure>> + 'a {
        let run = Box::pin(async move { pool.run(ticket, &Histogram::noop(), each, |results| results).await });
        let mut run = Box::pin(futures_util::future::maybe_done(run));
        run.as_mut().now_or_never();
        async move {
            run.as_mut().await;
            run.as_mut().take_output().unwrap()
        }
    }

    /// Keeps one worker busy until the sender is dropped.
    fn occupy(pool: &Pool) -> (mpsc::Sender<()>, impl Future) {
        let (release, released) = mpsc::channel();
        let (start, started) = mpsc::channel();
        let released = Mutex::new(released);
        let job = submit(pool, words(1), move |_| _ = (start.send(()), released.lock().unwrap().recv()));
        started.recv().unwrap();
        (release, job)
    }

    fn words(count: usize) -> Ticket {
        Ticket::new(count, &Deadline::NONE)
    }

    #[tokio::test]
    async fn a_batch_uses_every_worker_and_keeps_its_order() {
        let pool = Pool::new(3, 100).unwrap();
        let all_three = Barrier::new(3);
        let results = submit(&pool, words(300), move |item| {
            if item < 3 {
                all_three.wait();
            }
            item
        });
        assert_eq!(results.await.unwrap(), (0..300).map(Some).collect::<Vec<_>>());
    }

    #[tokio::test]
    async fn a_word_overtakes_batches_and_a_batch_is_not_starved() {
        let pool = Pool::new(1, 1000).unwrap();
        let (release, _busy) = occupy(&pool);
        let clock = Arc::new(AtomicUsize::new(0));
        let stamp = || {
            let clock = clock.clone();
            move |_| {
                std::thread::sleep(TURN);
                clock.fetch_add(1, Ordering::Relaxed)
            }
        };
        let (oldest, _second) = (submit(&pool, words(5), stamp()), submit(&pool, words(50), stamp()));
        let mut singles: Vec<_> = (0..30).map(|_| submit(&pool, words(1), stamp())).collect();
        drop(release);
        assert!(singles.remove(0).await.unwrap()[0].unwrap() <= 1);
        assert!(oldest.await.unwrap()[4].unwrap() <= 10);
    }

    #[tokio::test]
    async fn a_full_queue_refuses_batches_before_words() {
        let pool = Pool::new(1, 100).unwrap();
        let _busy = occupy(&pool);
        let _batch = submit(&pool, words(80), |_| ());
        assert_eq!(submit(&pool, words(17), |_| ()).await, Err(Failure::QueueFull));
        let _small = (submit(&pool, words(16), |_| ()), submit(&pool, words(4), |_| ()));
        assert_eq!(pool.queued_words(), 100);
        assert_eq!(submit(&pool, words(1), |_| ()).await, Err(Failure::QueueFull));
        let _insistent = submit(&pool, Ticket { insist: true, ..words(1) }, |_| ());
        assert_eq!(pool.queued_words(), 101);
    }

    #[tokio::test]
    async fn a_panic_fails_one_item_and_spares_the_worker() {
        let pool = Pool::new(1, 100).unwrap();
        let results = submit(&pool, words(3), |item| assert_ne!(item, 1));
        assert_eq!(results.await.unwrap(), [Some(()), None, Some(())]);
        let failed = pool.run(words(1), &Histogram::noop(), |_| (), |results| results[1]).await;
        assert_eq!(failed, Err(Failure::Panicked));
        assert_eq!(submit(&pool, words(1), |item| item).await.unwrap(), [Some(0)]);
    }

    #[tokio::test]
    async fn an_abandoned_job_costs_nothing_more() {
        let pool = Pool::new(1, 100).unwrap();
        let (release, _busy) = occupy(&pool);
        let deadline = Deadline::after(Duration::from_secs(60));
        let calls = Arc::new(AtomicUsize::new(0));
        let counted = calls.clone();
        drop(submit(&pool, Ticket::new(50, &deadline), move |_| counted.fetch_add(1, Ordering::Relaxed)));
        assert!(deadline.passed());
        assert_eq!(pool.queued_words(), 0);
        drop(release);
        submit(&pool, words(1), |_| ()).await.unwrap();
        assert_eq!(calls.load(Ordering::Relaxed), 0);
    }

    #[tokio::test]
    async fn an_overdue_job_ends_though_no_worker_is_free() {
        let pool = Pool::new(1, 100).unwrap();
        let _busy = occupy(&pool);
        let deadline = Deadline::after(Duration::from_millis(5));
        let results = submit(&pool, Ticket::new(2, &deadline), move |_| deadline.passed());
        assert_eq!(results.await.unwrap(), [Some(true), Some(true)]);
    }
}
