//! Nesting, scope and reachability.

use crate::{Result, Set, Type, Value, bail, ensure, limits, op::Op};

/// A stretch of a region. Its values can be used for as long as it is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scope(pub u32);

impl Scope {
    const NEVER_OPEN: Self = Self(u32::MAX);
}

#[derive(Debug)]
struct Region {
    /// The marker of the current part; `Parameter` for a function.
    part: Op,
    scope: Scope,
    /// In a loop's body, the scope before the first `continue`.
    before_continue: Option<Scope>,
    reachable_at_start: bool,
    /// Whether control can get to the region's end other than by falling off its last part.
    exits: bool,
    continues: bool,
    has_default: bool,
    cases: Set<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Regions {
    stack: Vec<Region>,
    /// By scope.
    is_open: Vec<bool>,
    reachable: bool,
    /// The innermost region's scope, if an instruction other than a marker may come next.
    current: Option<Scope>,
}

impl Region {
    /// The scopes whose values can be used while it is open.
    fn scopes(&self) -> impl Iterator<Item = Scope> {
        self.before_continue.into_iter().chain([self.scope])
    }
}

/// The regions of a suspended function.
pub(crate) struct OpenRegions {
    stack: Vec<Region>,
    reachable: bool,
}

impl Regions {
    pub fn is_empty(&self) -> bool {
        self.stack.is_empty()
    }

    pub fn clear(&mut self) {
        self.stack.clear();
        self.is_open.clear();
        self.current = None;
    }

    #[inline]
    pub fn is_open(&self, scope: Scope) -> bool {
        self.is_open.get(scope.0 as usize) == Some(&true)
    }

    /// Whether the current function cannot end without coming here.
    pub fn is_on_every_path(&self) -> bool {
        matches!(&self.stack[..], [function] if !function.exits)
    }

    /// The scope of the current function's parameters.
    pub fn outermost_scope(&self) -> Scope {
        self.stack.first().map_or(Scope::NEVER_OPEN, |region| region.scope)
    }

    pub fn open_function(&mut self) {
        self.reachable = true;
        self.open(Op::Parameter);
        self.update_current();
    }

    /// Hides the current function's values from the functions that are built next.
    pub fn suspend(&mut self) -> OpenRegions {
        self.set_open(false);
        self.current = None;
        OpenRegions { stack: std::mem::take(&mut self.stack), reachable: self.reachable }
    }

    pub fn resume(&mut self, open: OpenRegions) {
        self.stack = open.stack;
        self.reachable = open.reachable;
        self.set_open(true);
        self.update_current();
    }

    fn update_current(&mut self) {
        self.current = self.stack.last().filter(|region| region.part != Op::Switch).map(|region| region.scope);
    }

    fn set_open(&mut self, is_open: bool) {
        for scope in self.stack.iter().flat_map(Region::scopes) {
            self.is_open[scope.0 as usize] = is_open;
        }
    }

    fn new_scope(&mut self) -> Scope {
        self.is_open.push(true);
        Scope(self.is_open.len() as u32 - 1)
    }

    fn open(&mut self, part: Op) {
        let scope = self.new_scope();
        self.stack.push(Region {
            part,
            scope,
            before_continue: None,
            reachable_at_start: self.reachable,
            exits: false,
            continues: false,
            has_default: false,
            cases: Set::default(),
        });
    }

    /// Closes the scope of the region at `depth`, and gives it a new one.
    fn next_scope(&mut self, depth: usize) {
        self.is_open[self.stack[depth].scope.0 as usize] = false;
        self.stack[depth].scope = self.new_scope();
    }

    /// Follows one instruction, and gives the scope of its result. Nothing changes if it is out of place.
    #[inline(always)]
    pub fn step(&mut self, op: Op, operands: &[Value], result: Type) -> Result<Scope> {
        let is_straight = !op.is_flow() && !matches!(op, Op::IgnoreHit | Op::AcceptHit);
        match self.current {
            Some(scope) if is_straight => Ok(scope),
            _ => self.follow(op, operands, result),
        }
    }

    #[inline(never)]
    fn follow(&mut self, op: Op, operands: &[Value], result: Type) -> Result<Scope> {
        let depth = self.stack.len() - 1;
        let region = &mut self.stack[depth];
        let may_start_switch = matches!(op, Op::Case | Op::Default | Op::End);
        ensure!(region.part != Op::Switch || may_start_switch, "a switch starts with `case` or `default`");
        match op {
            Op::If | Op::Loop | Op::Switch => {
                ensure!(depth < limits::REGIONS, Limit, "regions nest at most {} deep", limits::REGIONS);
                self.open(op);
                // A bounded loop can be left without a `break`.
                self.stack[depth + 1].exits = self.reachable && op == Op::Loop && !operands[0].is_absent();
                self.reachable &= op != Op::Switch;
            }
            Op::Else => {
                ensure!(region.part == Op::If, "there is no `if` for it");
                (region.part, region.exits, self.reachable) = (op, self.reachable, region.reachable_at_start);
                self.next_scope(depth);
            }
            Op::Continuing => {
                ensure!(region.part == Op::Loop, "there is no `loop` for it");
                region.part = op;
                self.reachable |= region.continues;
                if region.before_continue.is_some() {
                    self.next_scope(depth);
                }
            }
            Op::Case | Op::Default => {
                ensure!(matches!(region.part, Op::Switch | Op::Case), "there is no `switch` for it");
                ensure!(op == Op::Case || !region.has_default, "the switch has one already");
                let mut new = Set::default();
                for value in operands.iter().filter_map(|operand| operand.as_u32()) {
                    ensure!(new.insert(value) && !region.cases.contains(&value), "the switch has case {value} already");
                }
                region.cases.extend(new.iter().copied());
                region.has_default |= op == Op::Default;
                (region.part, self.reachable) = (Op::Case, region.reachable_at_start);
                self.next_scope(depth);
            }
            Op::Break => {
                let can_break = |region: &&mut Region| matches!(region.part, Op::Loop | Op::Continuing | Op::Case);
                let Some(target) = self.stack.iter_mut().rfind(can_break) else { bail!("it is in no loop or switch") };
                target.exits |= std::mem::take(&mut self.reachable);
            }
            Op::Continue => self.continue_()?,
            Op::Return | Op::IgnoreHit | Op::AcceptHit => self.stack[0].exits |= std::mem::take(&mut self.reachable),
            Op::End => self.end(result)?,
            _ => {}
        }
        self.update_current();
        Ok(self.current.unwrap_or(Scope::NEVER_OPEN))
    }

    fn continue_(&mut self) -> Result<()> {
        let depth = self.stack.iter().rposition(|region| matches!(region.part, Op::Loop | Op::Continuing));
        let Some(depth) = depth.filter(|&depth| self.stack[depth].part == Op::Loop) else {
            bail!("it is in no loop's body")
        };
        if self.stack[depth].before_continue.is_none() {
            let rest = self.new_scope();
            let region = &mut self.stack[depth];
            region.before_continue = Some(std::mem::replace(&mut region.scope, rest));
        }
        self.stack[depth].continues |= std::mem::take(&mut self.reachable);
        Ok(())
    }

    fn end(&mut self, result: Type) -> Result<()> {
        let falls_off = self.stack.len() == 1 && self.reachable && result != Type::VOID;
        ensure!(!falls_off, "the function can end without returning a value");
        let Some(region) = self.stack.pop() else { return Ok(()) };
        for scope in region.scopes() {
            self.is_open[scope.0 as usize] = false;
        }
        self.reachable = match region.part {
            Op::Loop | Op::Continuing => region.exits,
            Op::If => region.reachable_at_start,
            Op::Else => self.reachable || region.exits,
            _ => self.reachable || region.exits || (region.reachable_at_start && !region.has_default),
        };
        Ok(())
    }
}
