# `make run` plays a game and `make test` tests the project. Each installs the packages that it lacks.

GAME ?= platformer
BRIMFUL := cargo run --release --quiet --

# Some benchmarks run the command, which they find beside themselves.
BUILD_BENCH := cargo build --release -p brimful -p brimful-benches --bin brimful
RELEASE := $(or $(CARGO_TARGET_DIR),target)/release

BUILD_PACKAGES := gcc libc6-dev libsdl2-dev
RUN_PACKAGES := $(BUILD_PACKAGES) libgl1 libgl1-mesa-dri
TEST_PACKAGES := $(RUN_PACKAGES) libegl1 libgles2 xauth xdotool xvfb
BENCH_PACKAGES := $(TEST_PACKAGES) libpixman-1-dev

# Only on Linux can there be no display, and there the window's tests get one of their own.
ifeq ($(shell uname),Linux)
NO_DISPLAY := $(if $(DISPLAY)$(WAYLAND_DISPLAY),,yes)
ON_OWN_DISPLAY := env -u WAYLAND_DISPLAY xvfb-run -a -s "-screen 0 1920x1200x24 -noreset"
endif

.PHONY: run test firmware firmware-test install-test bundled-test portable bench scaling lint ci-packages sanitize fuzz

run:
	@scripts/packages $(RUN_PACKAGES)
	cargo build --release
ifdef NO_DISPLAY
	@echo "There is no display, so the game's replay plays on the framebuffer target instead of in a window."
	$(BRIMFUL) play $(GAME) --target framebuffer --replay replays/complete.replay --screenshot target/screenshot.png
	$(BRIMFUL) budget $(GAME)
	@echo "With no display, the replay was played instead. Its last frame is in target/screenshot.png."
else
	$(BRIMFUL) play $(GAME)
endif

test:
	@scripts/packages $(TEST_PACKAGES)
	$(ON_OWN_DISPLAY) cargo test --workspace --exclude brimful-benches

FIRMWARE_TARGET := thumbv7em-none-eabihf
FIRMWARE_CRATE := --manifest-path platform/cortex-m/Cargo.toml
FIRMWARE_BUILD := $(FIRMWARE_CRATE) --release --target-dir target/firmware
# Under QEMU every tick is run, but drawing every frame would take minutes.
DRAW_EVERY ?= 30

firmware:
	@scripts/packages gcc libc6-dev
	scripts/cross-cargo $(FIRMWARE_TARGET) build $(FIRMWARE_BUILD)

firmware-test: firmware
	@scripts/packages $(BUILD_PACKAGES)
	cargo fmt $(FIRMWARE_CRATE) --check
	scripts/cross-cargo $(FIRMWARE_TARGET) clippy $(FIRMWARE_BUILD) -- --deny warnings
	scripts/qemu-system-arm --version
	FIRMWARE=target/firmware/$(FIRMWARE_TARGET)/release DRAW_EVERY=$(DRAW_EVERY) \
		cargo test --workspace --exclude brimful-benches --test firmware -- --ignored --nocapture

install-test:
	@scripts/packages $(TEST_PACKAGES) git
	scripts/test-install

bundled-test:
	@scripts/packages $(TEST_PACKAGES) git cmake g++ make
	scripts/test-install bundled

portable: portable-x86_64-pc-windows-msvc portable-aarch64-apple-darwin

portable-%:
	scripts/cross-cargo $* check --workspace --exclude brimful-benches --all-targets

bench:
	@scripts/packages $(BENCH_PACKAGES)
	$(BUILD_BENCH) --bin bare_window --bin table
	$(ON_OWN_DISPLAY) $(RELEASE)/table $(ROWS)

scaling:
	@scripts/packages $(BENCH_PACKAGES)
	$(BUILD_BENCH) --bin scaling
	$(RELEASE)/scaling $(ROWS)

lint:
	@scripts/packages $(BENCH_PACKAGES) shellcheck
	cargo fmt --all --check
	shellcheck .ci/run scripts/*
	cargo check --workspace --exclude brimful-benches --locked
	cargo clippy --workspace --all-targets -- --deny warnings
	cargo clippy --no-default-features --all-targets -- --deny warnings
	RUSTDOCFLAGS="--deny warnings" cargo doc --workspace --exclude brimful-benches --no-deps --lib

ci-packages:
	@scripts/packages $(BENCH_PACKAGES) git python3-venv shellcheck

# The tests that reach the engine's unsafe code. Unoptimised, so that no bad read is optimised away.
sanitize:
	@scripts/packages $(BUILD_PACKAGES)
	CARGO_PROFILE_DEV_OPT_LEVEL=0 RUSTFLAGS=-Zsanitizer=address cargo +nightly test --target host-tuple \
		--target-dir target/sanitize --no-default-features --features brimful-engine/asan \
		-p brimful-engine -p brimful --lib --test core --test saves --test maps --test spine

FUZZ_SECONDS ?= 600
CARGO_FUZZ := target/tools/bin/cargo-fuzz

fuzz: fuzz-json fuzz-game fuzz-sheet fuzz-map fuzz-font fuzz-replay fuzz-save fuzz-cartridge

# The target for saves makes its own seed.
fuzz-json fuzz-game: SEEDS := .
fuzz-sheet: SEEDS := sprites animations
fuzz-map: SEEDS := maps
fuzz-font: SEEDS := fonts
fuzz-replay: SEEDS := replays
fuzz-cartridge: SEEDS := ../../../platform/conformance

fuzz-%: $(CARGO_FUZZ)
	@scripts/packages $(BUILD_PACKAGES) g++
	mkdir -p fuzz/corpus/$*
	RUSTUP_TOOLCHAIN=nightly $(CARGO_FUZZ) run --sanitizer none $* fuzz/corpus/$* $(SEEDS:%=tests/proof/game/%) \
		-- -max_total_time=$(FUZZ_SECONDS) -max_len=24000 -timeout=20

$(CARGO_FUZZ):
	cargo install --locked --debug --root target/tools cargo-fuzz
