//! Turns the IR into machine code with Cranelift. The only `unsafe` in the crate is here.

mod emit;

use std::sync::{Mutex, PoisonError};

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, Signature, types};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};

use super::ir::compiled::Native;
use super::limits::MAX_DEPTH;
use super::types::Code;
use super::{ir, runtime};

/// Compiles units, and keeps their code for as long as it lives.
pub(super) struct Compiler {
    isa: OwnedTargetIsa,
    modules: Mutex<Vec<OwnedModule>>,
}

/// Frees the code, which a dropped `JITModule` would leak.
struct OwnedModule(Option<JITModule>);

impl Drop for OwnedModule {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: pointers to the code are held only by the program whose compiler is being
            // dropped, and by machines, each of which keeps that program alive.
            unsafe { module.free_memory() };
        }
    }
}

impl Compiler {
    /// Or says why this machine can have none.
    pub fn new() -> Result<Self, String> {
        Ok(Self { isa: host_isa()?, modules: Mutex::default() })
    }

    /// The code may be called only while the compiler lives.
    pub fn compile<G, S>(
        &self,
        units: &[&ir::Unit],
        game: &[Code<runtime::Context<G, S>>],
    ) -> Result<Vec<Native<runtime::Context<G, S>>>, String> {
        let game: Vec<usize> = game.iter().map(|&code| code as usize).collect();
        let builder = JITBuilder::with_isa(self.isa.clone(), cranelift_module::default_libcall_names());
        let mut owned = OwnedModule(None);
        let module = owned.0.insert(JITModule::new(builder));
        let mut room = (module.make_context(), FunctionBuilderContext::new());
        let defined: Vec<(FuncId, Vec<usize>)> =
            units.iter().map(|unit| define(module, unit, &game, &mut room)).collect::<Result<_, _>>()?;
        module.finalize_definitions().map_err(|error| error.to_string())?;
        let native = |(id, frames): (FuncId, Vec<usize>)| Native {
            // SAFETY: a unit's first function has the platform's C calling convention, and takes
            // a pointer and `MAX_ARGS` words and returns one, as `Code` does. Through the pointer
            // it touches only the runtime's registers, at the start of the `repr(C)` context, and
            // the game's slots, each at its own offset and with a value of its type. It passes the
            // pointer only to `Code` for that context or that runtime. Its other reads and writes
            // are masked to stay inside the game's memory, its counts or the heap.
            code: unsafe {
                std::mem::transmute::<*const u8, Code<runtime::Context<G, S>>>(module.get_finalized_function(id))
            },
            frame: frames.iter().copied().max().unwrap_or_default(),
            stack: frames[0] + MAX_DEPTH as usize * frames[1..].iter().max().unwrap_or(&0),
        };
        let hooks = defined.into_iter().map(native).collect();
        self.modules.lock().unwrap_or_else(PoisonError::into_inner).push(owned);
        Ok(hooks)
    }
}

fn host_isa() -> Result<OwnedTargetIsa, String> {
    if usize::BITS != 64 {
        return Err("the compiler needs a 64-bit machine".into());
    }
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        // A frame larger than a page could otherwise step over the guard at the end of the stack.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
}

/// The signature of a function that takes the machine and then `params` words.
fn signature(convention: CallConv, params: usize, results: usize) -> Signature {
    let word = AbiParam::new(types::I64);
    Signature { params: vec![word; params + 1], returns: vec![word; results], call_conv: convention }
}

/// Gives the hook, and the frame of each function, in bytes.
fn define(
    module: &mut JITModule,
    unit: &ir::Unit,
    game: &[usize],
    (context, scratch): &mut (Context, FunctionBuilderContext),
) -> Result<(FuncId, Vec<usize>), String> {
    let host = module.isa().default_call_conv();
    let signatures: Vec<Signature> = unit
        .functions
        .iter()
        .enumerate()
        .map(|(index, function)| {
            signature(if index == 0 { host } else { CallConv::Tail }, function.blocks[0].params.len(), function.results)
        })
        .collect();
    let ids = signatures
        .iter()
        .map(|signature| module.declare_anonymous_function(signature).map_err(|error| error.to_string()));
    let ids: Vec<FuncId> = ids.collect::<Result<_, _>>()?;
    let mut frames = Vec::new();
    for ((function, signature), &id) in unit.functions.iter().zip(signatures).zip(&ids) {
        context.func.signature = signature;
        emit::function(function, &mut context.func, scratch, module, &ids, game);
        module.define_function(id, context).map_err(|error| format!("{error:?}"))?;
        let layout = context.compiled_code().and_then(|code| code.buffer.frame_layout());
        frames.push(layout.map_or(0, |layout| layout.frame_to_fp_offset as usize));
        module.clear_context(context);
    }
    Ok((ids[0], frames))
}
