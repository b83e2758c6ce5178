//! What measuring a game has found.

use crate::content::Content;
use anyhow::Result;
use brimful_engine::assets::Savings;
use brimful_engine::memory::{Limit, Region};
use std::collections::{BTreeMap, BTreeSet};

pub type Amounts = BTreeMap<Limit, usize>;

/// Who holds a region's bytes, largest first.
pub type Owners = Vec<(String, usize)>;

#[derive(Default)]
pub struct Scene {
    /// As loaded and as played.
    pub peaks: Amounts,
    /// At each region's peak.
    pub owners: BTreeMap<Region, Owners>,
    pub savings: Savings,
    pub played: bool,
    /// Whether it goes on top of other scenes, as a pause menu does.
    pub is_overlay: bool,
    /// Its peaks when no scene is below it.
    pub alone: Amounts,
    /// What all the overlays together add to it.
    pub overlays_add: Amounts,
}

/// One replay or bot run.
pub struct Run {
    pub name: String,
    pub samples: Vec<Sample>,
}

/// One tick: the top scene's place in [`Survey::scenes`], and each region's peak.
pub type Sample = (usize, [u32; Region::ALL.len()]);

#[derive(Default)]
pub struct Survey {
    pub scenes: BTreeMap<String, Scene>,
    pub runs: Vec<Run>,
    /// What the game declares.
    pub capacities: Amounts,
    /// `memory.total`.
    pub device_bytes: Option<usize>,
    /// The bytes of one item of each pool.
    pub item_bytes: Amounts,
    /// The pools that a loaded archetype would take from, whether or not it was spawned.
    pub spawnable: BTreeSet<Limit>,
    pub uses_saves: bool,
}

/// What is known of one limit over the whole game.
pub struct Line<'a> {
    pub limit: Limit,
    pub capacity: usize,
    pub peak: usize,
    /// Where the peak was.
    pub scene: &'a str,
    /// The peak, with room for the overlays on top of whichever scene.
    pub need: usize,
}

impl Line<'_> {
    /// Whether the files alone decide it.
    pub fn is_exact(&self) -> bool {
        super::fit::is_exact(self.limit)
    }

    /// The world's size follows from its pools, and the others here make do with what they are given.
    pub fn is_fitted(&self) -> bool {
        !matches!(self.limit, Limit::Region(Region::World | Region::Rewind) | Limit::Voices)
    }
}

impl Survey {
    /// Takes the capacities from `content`.
    pub fn declare(&mut self, content: &Content<'_>) -> Result<()> {
        let mut unlimited = content.clone();
        self.device_bytes = unlimited.config.budget.total.take();
        let engine = unlimited.reserve()?;
        self.capacities =
            engine.ledger().chain(engine.regions()).map(|usage| (usage.limit, usage.capacity)).collect();
        self.item_bytes = engine.pools().map(|(usage, bytes)| (usage.limit, bytes)).collect();
        Ok(())
    }

    /// Regions first, then pools.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.capacities.iter().map(|(&limit, &capacity)| {
            let of = |amounts: &Amounts| amounts.get(&limit).copied().unwrap_or(0);
            let highest = self
                .scenes
                .iter()
                .map(|(id, scene)| (of(&scene.peaks), id.as_str()))
                .rev()
                .max_by_key(|&(peak, _)| peak);
            let (peak, scene) = highest.unwrap_or_default();
            let need = self
                .scenes
                .values()
                .map(|scene| of(&scene.alone) + of(&scene.overlays_add))
                .fold(peak, usize::max);
            Line { limit, capacity, peak, scene, need }
        })
    }

    pub fn region_lines(&self) -> impl Iterator<Item = (Region, Line<'_>)> {
        self.lines().filter_map(|line| {
            if let Limit::Region(region) = line.limit { Some((region, line)) } else { None }
        })
    }

    /// The sums of the regions' capacities and of their peaks.
    pub fn totals(&self) -> (usize, usize) {
        self.region_lines()
            .fold((0, 0), |(capacity, peak), (_, line)| (capacity + line.capacity, peak + line.peak))
    }

    /// Who holds a region in a scene.
    pub fn owners(&self, scene: &str, region: Region) -> Owners {
        let Some(scene) = self.scenes.get(scene) else { return Owners::new() };
        let pool = |(limit, bytes): (&Limit, &usize)| {
            Some((limit.to_string().rsplit('.').next()?.to_owned(), scene.peaks.get(limit)? * bytes))
        };
        match region {
            Region::World => largest_first(self.item_bytes.iter().filter_map(pool)),
            _ => scene.owners.get(&region).cloned().unwrap_or_default(),
        }
    }

    /// The scenes that no run reached.
    pub fn unplayed(&self) -> Vec<&str> {
        self.scenes.iter().filter(|(_, scene)| !scene.played).map(|(id, _)| id.as_str()).collect()
    }
}

pub fn largest_first(held: impl Iterator<Item = (String, usize)>) -> Owners {
    let mut sums = BTreeMap::<String, usize>::new();
    held.filter(|&(_, bytes)| bytes > 0).for_each(|(name, bytes)| *sums.entry(name).or_default() += bytes);
    let mut owners = Owners::from_iter(sums);
    owners.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    owners
}
