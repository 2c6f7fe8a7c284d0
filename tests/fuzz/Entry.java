/** The one class of the jar that the options target mutates. */
interface Entry {}
