//! From one subject's table to its loaded review.

use anyhow::{Context, Result, bail};
use skew_model::{
    Problem, Service,
    text::{self, code},
};

use super::{Project, config::SubjectConfig};
use crate::{
    args::InputArgs,
    git::Repo,
    input::{Recipe, Reference, Subject, Tree, Versions, live, open},
    registry::Registry,
};

/// What the working files are compared with.
#[derive(Default)]
pub(super) struct Baseline {
    pub against: Option<String>,
    /// Where the current branch left `against`, if that has moved on since.
    merge_base: Option<String>,
    /// The project as the current branch found it, and that commit's files.
    pub earlier: Option<(Project, Tree)>,
    /// Why that can't be read.
    pub problem: Option<anyhow::Error>,
    registry: Option<Registry>,
}

impl Project {
    pub(super) fn baseline(&self, args: &InputArgs) -> Result<Baseline> {
        let registry = args.registry.connect(&args.settings)?;
        let repo = match Repo::around(&self.path) {
            Ok(repo) => repo,
            Err(error) if args.against.is_some() => return Err(error),
            Err(_) => return Ok(Baseline { registry, ..Baseline::default() }),
        };
        let against = args.against.clone().or_else(|| self.default_revision(&repo));
        let tip = against.as_ref().map(|revision| repo.commit(revision)).transpose()?.or_else(|| repo.head());
        let merge_base = against.as_ref().and_then(|it| repo.merge_base(it)).filter(|base| Some(base) != tip.as_ref());
        let mut baseline = Baseline { against, merge_base, registry, ..Baseline::default() };
        if let Some(commit) = baseline.merge_base.clone().or(tip)
            && let Some(path) = repo.former_path(&commit, &self.path)?
            && let Some(bytes) = repo.read(&commit, &path)?
        {
            match Project::parse(path, bytes) {
                Ok(earlier) => baseline.earlier = Some((earlier, Tree::Commit(repo, commit))),
                Err(error) => baseline.problem = Some(error),
            }
        }
        Ok(baseline)
    }

    /// The file's `against`. One clone has `main` where another has `origin/main`, and a new one has neither yet.
    fn default_revision(&self, repo: &Repo) -> Option<String> {
        let named = self.config.against.as_ref().filter(|_| repo.head().is_some())?;
        let other = named.strip_prefix("origin/").map_or_else(|| format!("origin/{named}"), String::from);
        Some(if repo.find_commit(named).is_none() && repo.find_commit(&other).is_some() {
            other
        } else {
            named.clone()
        })
    }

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
        // A branch that is merely behind would seem to undo what others have merged since.
        recipe.against = baseline.merge_base.clone().or(baseline.against.clone());
        let mut subject = recipe.assemble(&versions)?;
        if baseline.merge_base.is_some() && subject.first_new < subject.origins.len() {
            recipe.against.clone_from(&baseline.against);
            subject = recipe.assemble(&versions)?;
        }
        if let Some(registry) = &baseline.registry {
            subject = live::with_registered_versions(subject, name, registry, &recipe)?;
            let (in_force, approved) = (subject.stated_modes.1, subject.review.mode);
            if in_force != approved && args.settings.mode.is_none() {
                let message = format!("The registry's mode is {in_force}, but Skew uses {approved} from skew.toml.");
                subject.warnings.push(Problem::warning(message));
            }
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
        Ok(subject)
    }

    fn versions(&self, config: &SubjectConfig) -> Result<Versions> {
        let folder = self.folder();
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
