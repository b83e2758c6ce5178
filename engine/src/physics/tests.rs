//! Movement against obstacles of any shape, with no map around them.

use super::figure::{Figure, SLOP, Solid};
use super::*;
use crate::memory::{Arena, Budget, Region};
use crate::tiles::Obstacle;
use crate::world::{Entity, Random, Registry, Transform, World};
use alloc::vec::Vec;
use glam::{Vec2, vec2};

const SHAPES: [Shape; 2] = [Shape::Box(vec2(10.0, 12.0)), Shape::Circle(6.0)];

struct Yard {
    world: World,
    arena: Arena,
    obstacles: Vec<Obstacle>,
}

impl Yard {
    /// Tiles of 16 pixels: `#` is solid, `/` and `\` are slopes, `a` and `b` are the halves of a gentle one, `^`
    /// is a steep one, `v` a sloping ceiling and `-` a one-way platform.
    fn new(rows: &[&str]) -> Self {
        let tile = |x: usize, y: usize, letter| {
            let (left, y) = (x as f32 * 16.0, y as f32 * 16.0);
            let (top, bottom) = match letter {
                '#' | '-' => ([0.0; 2], [16.0; 2]),
                '/' => ([16.0, 0.0], [16.0; 2]),
                '\\' => ([0.0, 16.0], [16.0; 2]),
                'a' => ([16.0, 8.0], [16.0; 2]),
                'b' => ([8.0, 0.0], [16.0; 2]),
                '^' => ([16.0, -16.0], [16.0; 2]),
                'v' => ([0.0; 2], [0.0, 16.0]),
                _ => return None,
            };
            let [top, bottom] = [top, bottom].map(|side| side.map(|height| y + height));
            Some(Obstacle { left, right: left + 16.0, top, bottom, one_way: letter == '-' })
        };
        let rows = rows.iter().enumerate();
        let obstacles = rows
            .flat_map(|(y, row)| row.chars().enumerate().filter_map(move |(x, letter)| tile(x, y, letter)));
        let mut registry = Registry::new();
        registry.component::<Body>("body").component::<Collider>("collider").event::<Touch>("touch");
        let world = World::new(&registry, &Budget::for_entities(64)).unwrap();
        Self { world, arena: Arena::new(Region::Frame, 1 << 18).unwrap(), obstacles: obstacles.collect() }
    }

    fn add(&self, position: Vec2, shape: Shape, body: Body) -> Entity {
        self.world.spawn((Transform::at(position), Collider::new(shape), body)).unwrap()
    }

    fn run(&mut self, ticks: u32) {
        let source = |min: Vec2, max: Vec2, each: &mut dyn FnMut(Obstacle)| {
            let across = self.obstacles.iter().filter(|one| one.left <= max.x && one.right >= min.x);
            across
                .filter(|one| one.top[0].min(one.top[1]) <= max.y && one.bottom[1] >= min.y)
                .copied()
                .for_each(each);
        };
        for _ in 0..ticks {
            self.arena.reset();
            let outcome = simulate(&self.world, Tiles(Some(&source)), &self.arena, &mut LayerBits::new());
            outcome.unwrap().apply(&mut self.world);
        }
    }

    /// Runs a tick with the speed across set as a player's would be.
    fn walk(&mut self, entity: Entity, speed: f32) -> (Vec2, Body) {
        self.world.get_mut::<Body>(entity).unwrap().velocity.x = speed;
        self.run(1);
        (self.world.position(entity).unwrap(), self.world.get(entity).unwrap())
    }

    fn figure(&self, entity: Entity) -> Figure {
        self.world.get::<Collider>(entity).unwrap().figure(&self.world.placement(entity)).unwrap()
    }

    /// How far an entity is inside the tiles or another collider.
    fn depth(&self, entity: Entity) -> f32 {
        let figure = self.figure(entity);
        let tiles = self.obstacles.iter().filter(|one| !one.one_way).map(|one| one.gap(&figure, Vec2::ZERO));
        let mut all = self.world.query::<Entity>();
        let others = all.iter().filter(|&other| other != entity);
        let others = others.map(|other| self.figure(other).gap(&figure, Vec2::ZERO));
        tiles.chain(others).fold(f32::MIN, |depth, gap| depth.max(-gap.distance))
    }
}

fn weightless(velocity: Vec2) -> Body {
    Body { velocity, gravity: Vec2::ZERO, ..Body::default() }
}

#[test]
fn a_walker_keeps_its_speed_and_the_ground_over_seams_and_slopes() {
    let hills = ["", "          ab#\\", "        /#####\\  /\\", "###########################"];
    for (shape, speed) in
        SHAPES.into_iter().flat_map(|shape| [7f32, 60.0, 133.0, 600.0].map(|speed| (shape, speed)))
    {
        let mut yard = Yard::new(&hills);
        let hero = yard.add(vec2(20.0, 42.0), shape, Body::default());
        let (mut x, mut highest) = (yard.walk(hero, 0.0).0.x, f32::MAX);
        for speed in [speed, -speed] {
            for _ in 0..(360.0 * 60.0 / speed.abs()) as u32 {
                let (position, body) = yard.walk(hero, speed);
                let at = format_args!("{shape:?} at {position}, going {speed}");
                assert!((position.x - x - speed / 60.0).abs() < SLOP, "{at} was held up");
                assert!(body.on_ground() && !body.on_wall() && body.velocity.y == 0.0, "{at}: {body:?}");
                assert!(yard.depth(hero).abs() <= 2.0 * SLOP, "{at} is off the surface");
                (x, highest) = (position.x, highest.min(position.y));
            }
        }
        assert!((highest - 10.0).abs() < 0.1, "{highest}");
    }
}

#[test]
fn a_walker_stands_still_on_a_slope_and_a_body_with_no_max_slope_slides_off() {
    for shape in SHAPES {
        let mut yard = Yard::new(&["   /", "  /#", " /##", "####"]);
        let stander = yard.add(vec2(48.0, -10.0), shape, Body::default());
        yard.run(30);
        let rest = yard.world.position(stander).unwrap();
        yard.run(600);
        assert!(rest.x == 48.0 && yard.world.position(stander).unwrap().distance(rest) < 0.01);
        yard.world.get_mut::<Body>(stander).unwrap().max_slope = 0.0;
        yard.run(30);
        assert!(yard.world.position(stander).unwrap().x < 16.0);
    }
}

#[test]
fn a_steep_slope_and_a_low_ceiling_stop_a_walker() {
    for (shape, rows) in SHAPES
        .into_iter()
        .flat_map(|shape| [["", "   ^#", "#####"], ["", "   v#", "#####"]].map(|rows| (shape, rows)))
    {
        let mut yard = Yard::new(&rows);
        let hero = yard.add(vec2(10.0, 26.0), shape, Body::default());
        let (position, body) = (0..120).map(|_| yard.walk(hero, 200.0)).last().unwrap();
        assert!(
            position.x < 56.0 && (position.y - 26.0).abs() < 0.1 && body.on_ground(),
            "{position} {body:?}"
        );
    }
}

#[test]
fn a_body_pressed_against_a_wall_of_tiles_rises_and_falls_as_a_free_one_does() {
    for shape in SHAPES {
        let mut yard = Yard::new(&["   #"; 20]);
        let jumping = Body { velocity: vec2(0.0, -400.0), ..Body::default() };
        let [pressed, free] = [41.0, -50.0].map(|x| yard.add(vec2(x, 160.0), shape, jumping));
        for _ in 0..60 {
            let (position, body) = yard.walk(pressed, 300.0);
            assert!((position.y - yard.world.position(free).unwrap().y).abs() < 0.01);
            assert!(body.wall_side() == 1.0 && !body.on_ground() && !body.on_ceiling());
        }
    }
}

#[test]
fn one_way_tiles_hold_from_above_and_can_be_dropped_through() {
    for shape in SHAPES {
        let mut yard = Yard::new(&["", "", "---", "", "###"]);
        let hero = yard.add(vec2(24.0, 58.0), shape, Body { velocity: vec2(0.0, -300.0), ..Body::default() });
        yard.run(60);
        assert!((yard.world.position(hero).unwrap().y - 26.0).abs() < 0.01);
        yard.world.get_mut::<Body>(hero).unwrap().drop_through = true;
        yard.run(60);
        assert!((yard.world.position(hero).unwrap().y - 58.0).abs() < 0.01);
    }
}

#[test]
fn a_body_put_inside_tiles_comes_out_by_the_shortest_way() {
    for shape in SHAPES {
        let mut yard = Yard::new(&["########"; 4]);
        let hero = yard.add(vec2(65.0, 13.0), shape, weightless(Vec2::ZERO));
        let (position, body) = yard.walk(hero, 0.0);
        assert!(position.distance(vec2(65.0, -6.0)) < 0.01 && !body.crushed(), "{position}");
    }
}

#[test]
fn no_body_ends_inside_a_solid_or_leaves_a_closed_room() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut letter = |x, y| match (x % 15, y % 11) {
            (0, _) | (_, 0) => '#',
            _ => *b"###/\\ab^v-".get(random.below(50) as usize).unwrap_or(&b' ') as char,
        };
        let rows: Vec<alloc::string::String> =
            (0..12).map(|y| (0..16).map(|x| letter(x, y)).collect()).collect();
        let mut yard = Yard::new(&rows.iter().map(|row| row.as_str()).collect::<Vec<_>>());
        let mut bodies = Vec::new();
        while bodies.len() < 16 {
            let size = vec2(random.between(0.5..20.0), random.between(0.5..20.0));
            let body = Body {
                kind: if bodies.len() < 4 { BodyKind::Static } else { BodyKind::Dynamic },
                gravity: vec2(0.0, [0.0, 900.0][random.below(2) as usize]),
                mass: random.between(0.1..10.0),
                friction: random.between(-1.0..1.0).max(0.0),
                bounce: random.between(-1.0..1.0).max(0.0),
                max_slope: [0.0, 50.0][random.below(2) as usize],
                ..Body::default()
            };
            let shape = if random.chance(0.5) { Shape::Box(size) } else { Shape::Circle(size.x / 2.0) };
            let entity =
                yard.add(vec2(random.between(16.0..240.0), random.between(16.0..176.0)), shape, body);
            if yard.depth(entity) < 0.0 { bodies.push(entity) } else { _ = yard.world.despawn(entity) }
        }
        for tick in 0..150 {
            let kick =
                Vec2::from_angle(random.between(0.0..6.3)) * libm::powf(10.0, random.between(0.0..7.0));
            yard.world.get_mut::<Body>(bodies[random.below(16) as usize]).unwrap().velocity = kick;
            yard.run(1);
            for &entity in &bodies {
                let (depth, position) = (yard.depth(entity), yard.world.position(entity).unwrap());
                let inside =
                    position.cmpgt(Vec2::splat(16.0)).all() && position.cmplt(vec2(240.0, 176.0)).all();
                assert!(depth < 2.0 * SLOP && inside, "seed {seed}, tick {tick}: {depth} deep at {position}");
            }
        }
    }
}
