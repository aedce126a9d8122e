//! From one subject's table to its loaded review.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use skew_model::{
    Problem, Service,
    text::{self, code},
};

use super::{Project, baseline::Baseline, config::SubjectConfig};
use crate::{
    args::InputArgs,
    git::{self, Repo},
    input::{Recipe, Reference, Subject, Tree, Versions, behind, live, open},
};

impl Project {
    pub(super) fn assemble(
        &self,
        name: &str,
        config: &SubjectConfig,
        args: &InputArgs,
        baseline: &Baseline,
    ) -> Result<Subject> {
        let (versions, mut recipe) = (self.versions(config)?, self.recipe(config, args));
        if let Some((earlier, tree)) = &baseline.earlier {
            recipe.former = earlier.config.subjects.get(name).map(|it| earlier.files_of(it, tree)).unwrap_or_default();
        }
        let mut subject = self.since_baseline(&versions, &mut recipe, baseline)?;
        if subject.problems().iter().any(|problem| problem.is_error() && problem.missing_file.is_some()) {
            subject
                .warnings
                .extend(self.empty_submodules().iter().map(|it| Problem::warning(git::not_checked_out(it))));
        }
        if let Some(registry) = &baseline.registry {
            subject = live::with_registered_versions(subject, name, registry, &recipe)?;
        }
        let first_new = subject.first_new;
        let review = &mut subject.review;
        review.versions.iter_mut().take(first_new).for_each(|version| version.registered = true);
        review.subject = Some(name.into());
        review.owner = config.owner.clone().or(review.owner.take());
        review.reason = config.reason.clone().or(review.reason.take());
        for (version, facts) in &config.facts {
            let index = named_or_at(&subject, version, &recipe).context("Cannot place the `facts`")?;
            facts.apply(&mut subject.review.versions[index]);
        }
        for listed in &config.services {
            let mut service = listed.service();
            service.version = version_run_by(&service, &subject, &recipe)?;
            if let Some(path) = &listed.schema {
                let read = open::schema(&Tree::Working, &self.folder().join(path), None);
                let (own, _) = read.with_context(|| format!("Cannot read the schema of {}", code(&service.name)))?;
                service.schema = Some(own.text);
            }
            subject.review.services.push(service);
        }
        subject.load();
        if baseline.registry.is_some() && subject.first_new > 0 {
            subject.ignore_rewording();
            if args.settings.mode.is_none() {
                live::heed_mode_in_force(&mut subject);
            }
        }
        Ok(subject)
    }

    /// A branch that is behind is compared with the revision only where the merge would keep its files as they are.
    /// Elsewhere it would seem to undo what others have merged, so it is compared with the commit that it started from.
    fn since_baseline(&self, versions: &Versions, recipe: &mut Recipe, baseline: &Baseline) -> Result<Subject> {
        recipe.against = baseline.merge_base.clone().or(baseline.against.clone());
        let mut subject = recipe.assemble(versions)?;
        let Some(revision) = baseline.against.as_ref().filter(|_| baseline.merge_base.is_some()) else {
            return Ok(subject);
        };
        let is_touched = subject.first_new < subject.origins.len();
        // A registry may hold the revision's newer version, whatever the branch has touched.
        if !is_touched && baseline.registry.is_none() {
            return Ok(subject);
        }
        if let Some(warning) = behind::warning(&subject, self.folder(), revision) {
            subject.notices.push(warning);
        } else if is_touched {
            recipe.against = Some(revision.clone());
            subject = recipe.assemble(versions)?;
        }
        Ok(subject)
    }

    fn empty_submodules(&self) -> Vec<PathBuf> {
        Repo::around(self.folder()).map(|repo| repo.empty_submodules()).unwrap_or_default()
    }

    fn versions(&self, config: &SubjectConfig) -> Result<Versions> {
        let folder = self.folder();
        for path in config.history.iter().chain(&config.versions).map(|it| folder.join(it)).filter(|it| !it.exists()) {
            if let Some(submodule) = self.empty_submodules().iter().find(|it| path.starts_with(it)) {
                bail!(git::not_checked_out(submodule));
            }
        }
        Ok(match &config.history {
            Some(_) if !config.versions.is_empty() => bail!("Give this subject `versions` or a `history`, not both."),
            Some(file) if !folder.join(file).exists() => {
                bail!("There is no file {}. If it has moved, correct its `history` in skew.toml.", code(file))
            }
            Some(file) => Versions::History(folder.join(file)),
            None => Versions::Patterns(folder.into(), config.versions.clone()),
        })
    }

    fn recipe(&self, config: &SubjectConfig, args: &InputArgs) -> Recipe {
        let folder = self.folder();
        let mut recipe = Recipe { subject: None, folder: folder.into(), ..Recipe::new(args) };
        recipe.last = recipe.last.or(config.last);
        recipe.references.extend(config.references.iter().map(|text| Reference::new(folder.into(), text)));
        recipe.search.include.extend(config.include.iter().map(|path| folder.join(path)));
        recipe.search.catalog = Some(self.catalog.clone());
        recipe.settings.insert(0, config.settings());
        recipe
    }
}

fn version_run_by(service: &Service, subject: &Subject, recipe: &Recipe) -> Result<String> {
    // A service runs what was released under a name, not what the file has been edited to since.
    let released = recipe.against.as_ref().and_then(|at| subject.review.index_of(&format!("{}@{at}", service.version)));
    let index = match released {
        Some(index) => index,
        None if service.version == Service::LATEST => return Ok(service.version.clone()),
        None => named_or_at(subject, &service.version, recipe)
            .with_context(|| format!("Cannot tell which version {} runs", code(&service.name)))?,
    };
    Ok(subject.review.name_of(index))
}

fn named_or_at(subject: &Subject, wanted: &str, recipe: &Recipe) -> Result<usize> {
    subject.review.index_of(wanted).or_else(|| subject.version_at(wanted, &recipe.folder)).with_context(|| {
        let names = text::list((0..subject.origins.len()).map(|index| code(subject.review.name_of(index))));
        format!("{} is neither one of the versions, {names}, nor a git revision that holds one.", code(wanted))
    })
}
