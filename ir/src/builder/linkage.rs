use super::Builder;
use crate::{Function, FunctionForm, Result, StructForm, Type, verify};

/// What a library shows to others, and takes from them.
impl Builder {
    /// Exports a function from a library. It takes and returns scalars, vectors, matrices and hit objects, and takes
    /// local pointers too. Only in `lib_6_x` may those point to resources.
    ///
    /// The private variables that it reaches start as zero, and keep their values from one call to the next.
    pub fn export(&mut self, function: Function) -> Result<()> {
        self.placed(verify::export(&self.contents, &self.published, function, None))?;
        self.published.add_function(&self.contents, function);
        self.contents.exports.push(function);
        Ok(())
    }

    /// As [`Self::export`], under a symbol of your own, such as the mangled `?f@@YAMM@Z`.
    pub fn export_as(&mut self, function: Function, symbol: &str) -> Result<()> {
        let symbol = self.placed(verify::symbol(symbol))?;
        self.placed(verify::export(&self.contents, &self.published, function, Some(symbol)))?;
        self.contents.functions[function.index()].symbol = Some(symbol.to_owned());
        self.published.add_function(&self.contents, function);
        self.contents.exports.push(function);
        Ok(())
    }

    /// Declares a function that another library [exports](Self::export) as `symbol`. Only a library can call it.
    pub fn import(&mut self, name: &str, symbol: &str, parameters: &[Type], result: Type) -> Result<Function> {
        let symbol = self.placed(verify::symbol(symbol))?;
        self.placed(verify::linkable(&self.contents.types, name, parameters, result))?;
        let function = self.declare_function(name, parameters, result)?;
        self.contents.functions[function.index()].symbol = Some(symbol.to_owned());
        Ok(function)
    }

    /// Gives a symbol to a function that is not exported but may show in the output.
    #[doc(hidden)]
    pub fn set_symbol(&mut self, function: Function, symbol: &str) -> Result<()> {
        let symbol = self.placed(verify::symbol(symbol))?;
        self.placed(self.published.check(&self.contents, function, Some(symbol)))?;
        self.contents.functions[function.index()].symbol = Some(symbol.to_owned());
        Ok(())
    }

    /// Makes a library call a function that has ended, rather than inline it. Its signature is as for an export, but
    /// it holds no resource. A shader outside a library still inlines it.
    #[doc(hidden)]
    pub fn outline(&mut self, function: Function) -> Result<()> {
        self.check_outside_function()?;
        self.placed(verify::outlined(&self.contents, function))?;
        self.contents.functions[function.index()].is_outlined = true;
        Ok(())
    }

    /// States how other libraries spell the types of a function.
    #[doc(hidden)]
    pub fn set_function_form(&mut self, function: Function, form: FunctionForm) -> Result<()> {
        self.placed(verify::function_form(&self.contents, function, &form))?;
        self.contents.functions[function.index()].form = form;
        Ok(())
    }

    /// States how other libraries spell a struct and its members.
    #[doc(hidden)]
    pub fn set_struct_form(&mut self, ty: Type, form: StructForm) -> Result<()> {
        self.placed(verify::struct_form(&self.contents.types, ty, &form))?;
        self.contents.types.struct_forms.insert(ty, form);
        Ok(())
    }
}
