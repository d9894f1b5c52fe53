//! The flags that cure what the library reports. Its own messages name only causes.

use brisance_host::model::{Remedy, TooFar};
use brisance_host::{job, preview, read, repair, write};

/// What to add to an error's message, if a flag or another subcommand would help.
pub fn of_error(error: &anyhow::Error) -> Option<String> {
    error.chain().find_map(|cause| {
        if let Some(error) = cause.downcast_ref::<read::Error>() {
            return of_remedy(error.remedy()?).map(String::from);
        }
        if let Some(write::Error::Io { cause, .. }) = cause.downcast_ref() {
            return cause.get_ref()?.downcast_ref().map(of_distance);
        }
        if cause.is::<preview::SheetTooLarge>() {
            return Some("give a smaller --preview-size, which is that of each picture".into());
        }
        if let Some(error) = cause.downcast_ref() {
            return of_repair(error);
        }
        cause.downcast_ref().map(of_distance).or_else(|| of_job(cause.downcast_ref()?))
    })
}

/// The same for an error or a warning of reading.
pub fn of_remedy(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::AllowOutsideFiles => "pass --allow-outside-files if you trust the model",
        Remedy::NameListedNode => "give --node one of these",
        Remedy::NameNoNode => "leave out --node",
        Remedy::NameCollisionNode => "--node takes such a mesh by its name",
        Remedy::OpenAsSolid => {
            "a solid from `brisance prepare` is for `brisance plan` or `inspect`"
        }
        Remedy::OpenAsAsset => "an asset from `brisance bake` is for `brisance hit` or `inspect`",
        _ => return None,
    })
}

fn of_job(error: &job::Error) -> Option<String> {
    match error {
        job::Error::NoFragments => Some("give it a wall with --thickness".into()),
        job::Error::UnknownName(_) => {
            Some("`brisance inspect` lists the names for --made-of".into())
        }
        job::Error::Repair(error) => of_repair(error),
        job::Error::TooFar(error) => Some(of_distance(error)),
        _ => None,
    }
}

fn of_repair(error: &repair::Error) -> Option<String> {
    use repair::Error::{NotClean, Scattered, Thickness, TooCrowded, TooTangled};
    Some(String::from(match error {
        Scattered { .. } | TooTangled { .. } | TooCrowded { .. } => "--node takes one part alone",
        Thickness { .. } => "change --thickness",
        NotClean(_) => "leave out --no-repair to have it repaired",
        _ => return None,
    }))
}

/// What repair did, with what to do about a doubt or a loss.
pub fn with_account(account: &repair::Account) -> String {
    let doubt = if account.is_in_doubt() { " If so, pass --thickness T." } else { "" };
    let loss = if account.lost_share() > 0.0 {
        "\n`brisance inspect --preview` draws the loss in red."
    } else {
        ""
    };
    format!("{account}{doubt}{loss}")
}

fn of_distance(error: &TooFar) -> String {
    let [x, y, z] = error.origin;
    format!(
        "pass --origin {x},{y},{z} to write it about that point, or fracture it to glTF or OBJ, \
         which keep its place"
    )
}
