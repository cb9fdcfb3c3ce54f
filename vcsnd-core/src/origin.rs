//! The source that a program or a diagnostic came from, for crates that have no parser.

use crate::Span;
use std::any::Any;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

/// Source that can show a place in itself.
pub trait Quote: Any + Send + Sync + RefUnwindSafe {
    /// A few whole lines that name the place of `span` and show it.
    fn quote(&self, span: Span) -> Option<String>;
}

/// A cheap handle to the source, if there is any. It takes no part in comparisons.
#[derive(Clone, Default)]
pub struct Origin(Option<Arc<dyn Quote>>);

#[doc(hidden)]
impl Origin {
    pub fn new(source: impl Quote) -> Origin {
        Origin(Some(Arc::new(source)))
    }

    pub fn quote(&self, span: Span) -> Option<String> {
        self.0.as_ref()?.quote(span)
    }

    /// The source, as the type that the compiler gave.
    pub fn downcast<T: Quote>(&self) -> Option<&T> {
        (self.0.as_deref()? as &dyn Any).downcast_ref()
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Origin) -> bool {
        true
    }
}

impl Eq for Origin {}

impl fmt::Debug for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Origin").finish_non_exhaustive()
    }
}
